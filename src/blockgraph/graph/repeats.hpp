// Edges that join the same two vertices.
#pragma once

#include "blockgraph/graph/graph.hpp"

namespace blockgraph {

/// Read as undirected, `u v` and `v u` of equal weight are one edge. This moves the second of each
/// such pair to the end of the table and sets `graph.mirrors`. In a simplified graph the pair is
/// one edge whatever its weights, and the lighter stays.
void fold_mirrors(Graph& graph);

/// Drops loops, and keeps only the lightest of the edges from one vertex to another.
void simplify(Graph& graph);

}  // namespace blockgraph
