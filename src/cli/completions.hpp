// Shell completion, made from the commands as they are declared.
#pragma once

#include <string>
#include <vector>

namespace blockgraph::cli {

/// What the last of `words`, which follow "blockgraph", could become, one to a line.
std::string completions(std::vector<std::string> words);

}  // namespace blockgraph::cli
