#pragma once

#include "partitioners/multilevel/level.hpp"

namespace blockgraph {

using SplitLevel = Labels (*)(const Level&, BlockIndex blocks, std::uint64_t seed);

/// Multilevel partitioning of a graph that ranks hold in shares. They contract it together until it
/// is much smaller than a share; rank 0 calls `split` on that; and they refine it on the way back.
Assignment split_shares(const PartitionRequest& request, SplitLevel split);

}  // namespace blockgraph
