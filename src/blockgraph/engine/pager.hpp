// Which pages of a store a process holds. Checking a block reads all of its arrays, but steps read
// only a few, so the rest are given back. The system maps a page again if it is touched.
#pragma once

#include <atomic>
#include <limits>

#include "blockgraph/graph/block_graph.hpp"

namespace blockgraph {

class Ranks;

class Pager {
 public:
  /// Checks the blocks that this rank holds. Throws if one is damaged, or if those that `threads`
  /// read at one time would not fit in `limit` bytes, which may be infinite.
  Pager(const BlockGraph& graph, const Needs& needs, const Ranks& ranks, double limit,
        unsigned threads);

  /// Maps the arcs that steps follow, ahead of the first round, unless there is a limit.
  void preload(const Block& block) const;

  /// Call it before reading a block, from any thread. Near the limit it gives back all pages, and
  /// throws if that is not enough.
  void admit(const Block& block) {
    if (is_limited()) keep_limit(block);
  }

  void release() const { graph_.integrity->release_pages(); }

 private:
  bool is_limited() const { return limit_ < std::numeric_limits<double>::infinity(); }
  std::uint64_t bytes_of(const Block& block) const;
  void find_headroom(unsigned threads);
  void keep_limit(const Block& block);

  const BlockGraph& graph_;
  Needs needs_;
  double limit_;
  double headroom_ = 0;                      ///< For the blocks that come in between two looks.
  std::atomic<std::uint64_t> admitted_ = 0;  ///< Bytes, since the last look.
};

}  // namespace blockgraph
