#pragma once

#include "partitioners/multilevel/level.hpp"

namespace blockgraph {

/// Clusters that stay about within `cap`, apart from single vertices that are heavier.
Labels find_clusters(const Level& level, Load cap, std::uint64_t seed);

}  // namespace blockgraph
