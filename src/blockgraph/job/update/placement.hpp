// Which blocks a changed graph's vertices and edges are in.
#pragma once

#include "blockgraph/graph/changes.hpp"

namespace blockgraph {

/// Gives blocks to all that `changes` adds. A vertex that the base or `earlier` has keeps its
/// block, and a new one joins the commonest among its neighbours. Under a vertex cut an edge goes
/// to the owner of its end of lesser degree.
void place_changes(const BlockGraph& base, const Changes& earlier, Changes& changes);

struct Census {
  std::uint64_t vertices = 0;
  std::uint64_t edges = 0;
  std::uint64_t cut_edges = 0;
  double vertex_imbalance = 1;
  double edge_imbalance = 1;

  double cut_share() const {
    return static_cast<double>(cut_edges) / static_cast<double>(std::max<std::uint64_t>(edges, 1));
  }
};

/// Of the changed graph, in time that follows the changes.
Census take_census(const BlockGraph& base, const Changes& changes);

/// Moves little, until no block is over these multiples of the mean or no move helps. Returns how
/// many vertices and, under a vertex cut, edges have moved.
std::uint64_t even_out(AssignedGraph& graph, double vertex_imbalance, double edge_imbalance);

}  // namespace blockgraph
