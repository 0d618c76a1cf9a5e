#pragma once

#include "blockgraph/job/json_schema.hpp"

namespace blockgraph::cli {

/// The registered programs, kinds of query and partitioners, and the parameters they declare.
Vocabulary vocabulary();

}  // namespace blockgraph::cli
