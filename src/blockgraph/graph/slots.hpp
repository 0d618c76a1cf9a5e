#pragma once

#include "blockgraph/graph/block.hpp"
#include "blockgraph/support/arena.hpp"

namespace blockgraph {

/// Lays the arcs out a second time, in padded slots, if the block is small and of low degree.
void add_slots(const Block& block, Adjacency& arcs, const Arena& arena);

}  // namespace blockgraph
