#pragma once

#include "blockgraph/program/run.hpp"

namespace blockgraph {

/// How far past the least pending key the eager schedule works in one round. Too narrow, and rounds
/// are all barrier; too wide, and work is done that later mail undoes. Every worker of a run feeds
/// its window the same figures, so all agree.
class Window {
 public:
  Window(const BlockGraph& graph, const AnyProgram& program);

  /// After a round: the least pending key anywhere, and the edges that the round scanned.
  void advance(double least_key, std::uint64_t edges_scanned);

  double horizon() const { return floor_ + width_; }

 private:
  double base_;
  double width_;
  bool small_world_;
  double floor_ = 0;
  std::uint64_t scanned_ = 0;
  unsigned thin_rounds_ = 0;
};

}  // namespace blockgraph
