// A level's vertices in blocks, and the two ways to improve on that.
#pragma once

#include "partitioners/multilevel/level.hpp"

namespace blockgraph {

class Split {
 public:
  /// A block should hold at most these multiples of the mean.
  Split(const Level& level, Labels& block_of, BlockIndex blocks, double vertex_imbalance,
        double arc_imbalance);

  const Level& level() const { return level_; }
  BlockIndex blocks() const { return static_cast<BlockIndex>(loads_.size()); }
  BlockIndex block_of(std::uint32_t v) const { return block_of_[v]; }
  Load load(BlockIndex block) const { return loads_[block]; }
  Load cap() const { return cap_; }

  bool has_room(BlockIndex block, std::uint32_t v) const {
    return (loads_[block] + level_.weights[v]).within(cap_);
  }
  void move(std::uint32_t v, BlockIndex block) {
    loads_[block_of_[v]] -= level_.weights[v];
    loads_[block_of_[v] = block] += level_.weights[v];
  }

 private:
  const Level& level_;
  Labels& block_of_;
  std::vector<Load> loads_;
  Load cap_;
};

/// Moves vertices out of the blocks that are over the cap, cutting as few edges as it can.
void rebalance(Split& split);

/// Moves vertices to cut fewer edges, within the cap. It stops once it has read `effort` arcs.
void refine(Split& split, std::size_t effort);

}  // namespace blockgraph
