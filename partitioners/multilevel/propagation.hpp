// Size-capped label propagation (Meyerhenke, Sanders and Schulz, 2014): each vertex joins the
// neighbouring group that it is tied to most strongly, if that group has room.
#pragma once

#include "partitioners/multilevel/level.hpp"

namespace blockgraph {

/// Clusters of at most `cap` weight, apart from single vertices that are heavier.
Labels find_clusters(const Level& level, std::uint64_t cap, std::uint64_t seed);

/// Moves vertices between blocks to cut fewer edges, and out of blocks that are too heavy.
void refine(const Level& level, Labels& blocks, BlockIndex block_count, std::uint64_t seed);

}  // namespace blockgraph
