// The rows of the schema, by section.
#pragma once

#include "blockgraph/job/schema.hpp"

namespace blockgraph {

std::vector<Key> graph_keys();
std::vector<Key> partition_keys();
std::vector<Key> run_keys();
std::vector<Key> query_keys();
std::vector<Key> cluster_keys();

}  // namespace blockgraph
