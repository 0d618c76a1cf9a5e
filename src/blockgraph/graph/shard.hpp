// One rank's part of a graph that no process holds whole.
//
// The rank cuts the subgraph of its own vertices and their neighbours as if that were a whole
// graph, which gives its blocks exactly as one machine would have them, but for ids and addresses.
// Those it learns from the other ranks.
#pragma once

#include "blockgraph/graph/block_graph.hpp"
#include "blockgraph/support/ranks.hpp"

namespace blockgraph {

class Shard {
 public:
  /// `share` has the whole graph's ids and vertex attributes, and the rank's run of rows. Edges are
  /// simplified and folded here, where those between two vertices first meet; `keeps_weights` says
  /// whether weights are needed after that.
  Shard(Graph share, Assignment assignment, bool keeps_weights, Ranks& ranks);

  /// It has every id and address, and of other ranks' blocks only the sizes. It has no table.
  BlockGraph graph;

  /// `provide`, for this rank's blocks of `whole`, which is what `graph` has become. Call it once.
  void provide(BlockGraph& whole, const Needs& needs);

 private:
  void add_up(const Assignment& assignment);
  void learn_sizes();
  void learn_positions(BlockGraph& whole, const std::function<Id(BlockIndex, Vertex)>& id_of);
  void address_ghosts(BlockIndex index, std::span<const std::uint32_t> whole_ranks);
  void learn_copies();

  Ranks& ranks_;
  std::vector<BlockIndex> held_;
  BlockGraph near_;  ///< The subgraph, in its own ids and addresses.
};

/// `provide` for a rank that has opened or prepared the whole graph, and runs only its own blocks.
void provide_held(BlockGraph& whole, const Needs& needs, const Ranks& ranks);

}  // namespace blockgraph
