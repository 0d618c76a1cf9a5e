#pragma once

#include <atomic>

#include "blockgraph/graph/block_graph.hpp"

namespace blockgraph {

class Ranks;

/// Makes a step map little more of a store than the arrays that it reads in this rank's blocks.
void map_narrowly(const BlockGraph& graph, const Needs& needs, const Ranks& ranks);

/// Keeps a process that runs on a store within a limit. The system pages a block in when a step
/// touches it; when the process nears the limit, this gives all of the store's pages back.
class Pager {
 public:
  /// Throws if the blocks that `threads` hold at one time would not fit.
  Pager(const BlockGraph& graph, const Needs& needs, double limit, unsigned threads);

  /// Call it before reading a block, from any thread. Throws if the limit cannot be kept.
  void admit(const Block& block);

 private:
  std::uint64_t bytes_of(const Block& block) const;

  const BlockGraph& graph_;
  Needs needs_;
  double limit_;
  double headroom_;                          ///< For the blocks that come in between two looks.
  std::atomic<std::uint64_t> admitted_ = 0;  ///< Bytes, since the last look.
};

}  // namespace blockgraph
