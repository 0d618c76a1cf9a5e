#pragma once

#include "partitioners/multilevel/level.hpp"

namespace blockgraph {

/// METIS's k-way partition of a level, with the cases that METIS mishandles taken care of.
Labels call_metis(const Level& level, BlockIndex blocks, std::uint64_t seed);

}  // namespace blockgraph
