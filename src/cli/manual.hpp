// The man page, made from the commands as they are declared.
#pragma once

#include <string>

namespace blockgraph::cli {

std::string man_page();

}  // namespace blockgraph::cli
