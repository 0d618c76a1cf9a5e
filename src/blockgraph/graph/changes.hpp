// All that updates have done to a stored graph since its blocks were laid out.
#pragma once

#include "blockgraph/graph/block_graph.hpp"

namespace blockgraph {

struct Changes {
  Array<std::uint32_t> removed_rows;      ///< Ascending.
  Array<std::uint32_t> removed_vertices;  ///< Ascending. Their rows are listed too.

  /// New vertices and edges, and the old vertices that they touch. If the rows between two vertices
  /// have changed at all then all of them are here, so that mirrors can be folded here alone.
  Graph added;
  Array<BlockIndex> block_of;       ///< Of each vertex of `added`.
  Array<BlockIndex> block_of_edge;  ///< Under a vertex cut, of each of its edges.

  std::size_t rows() const { return removed_rows.size() + added.sources.size(); }
  bool empty() const {
    return rows() == 0 && removed_vertices.empty() && added.vertex_count() == 0;
  }
};

struct AssignedGraph {
  Graph graph;
  Assignment assignment;
};

/// The changed graph, with each old vertex and edge in the block that it had.
AssignedGraph with_changes(const BlockGraph& base, const Changes& changes);

/// Cuts it into blocks that have the base's method, seed and history.
BlockGraph cut_like(const BlockGraph& base, AssignedGraph changed);

}  // namespace blockgraph
