#pragma once

#include "blockgraph/graph/block_graph.hpp"
#include "blockgraph/support/ranks.hpp"

namespace blockgraph {

/// Sends each row of a rank's share to the ranks that hold its ends. The share then has every edge
/// of the rank's blocks, in the order of the whole table, with weights of one type on all ranks.
void route_rows(Graph& share, const Assignment& assignment, Ranks& ranks);

}  // namespace blockgraph
