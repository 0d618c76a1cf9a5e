// Fills blocks evenly with things of unequal weight, such as buckets and cells.
#pragma once

#include <set>

#include "partitioners/common/routing.hpp"

namespace blockgraph {

class Packing {
 public:
  Packing(std::vector<std::uint64_t> weights, BlockIndex blocks);

  std::size_t size() const { return weights_.size(); }
  std::uint64_t weight(std::uint32_t item) const { return weights_[item]; }
  std::uint64_t load(BlockIndex block) const { return loads_[block]; }
  double mean_load() const;
  BlockIndex lightest() const { return by_load_.begin()->second; }
  BlockIndex heaviest() const { return by_load_.rbegin()->second; }

  void place(std::uint32_t item, BlockIndex block);

  /// Graham's rule: the heaviest item first, each to the lightest block. Items that weigh nothing
  /// are dealt in turn.
  void place_evenly(std::vector<std::uint32_t> items);
  void place_all_evenly();

  const std::vector<BlockIndex>& block_of_item() const { return block_of_item_; }

 private:
  std::vector<std::uint64_t> weights_;
  std::vector<BlockIndex> block_of_item_;
  std::vector<std::uint64_t> loads_;
  std::set<std::pair<std::uint64_t, BlockIndex>> by_load_;
};

/// Counts the arcs that leave each bucket, given the bucket of each of the share's vertices.
Summary count_arcs(const Share& share, std::span<const std::uint32_t> bucket_of,
                   std::uint32_t buckets);

/// Buckets that weigh their arcs, none of them placed yet.
Packing weigh_buckets(const Summary& summary, const RoutePlan& plan);

/// Numbers the packing's blocks so that each goes, as far as it can, to the reader of most of it.
RouteTable place_near_readers(const Packing& packing, const Summary& summary,
                              const RoutePlan& plan);

}  // namespace blockgraph
