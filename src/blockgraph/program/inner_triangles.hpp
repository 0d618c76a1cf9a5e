#pragma once

#include "blockgraph/program/step.hpp"

namespace blockgraph {

/// For each vertex and ghost, its triangles that have at least two corners in the block. Needs
/// `simple`. It gives nothing unless the block is small and has no hub, since it compares whole
/// lists of neighbours. The counts lie in the step's scratch.
std::span<const std::uint32_t> inner_triangles(const BlockStep& step);

}  // namespace blockgraph
