#pragma once

#include "blockgraph/graph/graph.hpp"

namespace blockgraph {

struct Merged {
  Graph graph;

  /// Where each vertex of either graph is now, or `absent`.
  Buffer<std::uint32_t> first_ranks;
  Buffer<std::uint32_t> second_ranks;

  /// Where each row came from, with the second graph's rows counted after the first's.
  Buffer<std::uint32_t> rows;
};

/// The first graph without some rows and vertices, both listed in ascending order, and then the
/// second. Vertices of one name are one vertex, and the second's attributes replace the first's.
/// Direction and origin are the first's. If both have folded their mirrors, they stay folded.
Merged merge(const Graph& first, std::span<const std::uint32_t> dropped_rows,
             std::span<const std::uint32_t> dropped_vertices, const Graph& second);

}  // namespace blockgraph
