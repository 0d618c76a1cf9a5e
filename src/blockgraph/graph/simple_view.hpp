#pragma once

#include "blockgraph/graph/block.hpp"
#include "blockgraph/support/arena.hpp"

namespace blockgraph {

/// Builds `simple` and `simple_ways` from the block's out-edges and, if directed, its in-edges.
void add_simple_view(Block& block, bool directed, const Arena& arena);

}  // namespace blockgraph
