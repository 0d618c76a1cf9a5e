#include "partitioners/common/packing.hpp"

#include <numeric>

namespace blockgraph {

Packing::Packing(std::vector<std::uint64_t> weights, BlockIndex blocks)
    : weights_{std::move(weights)}, block_of_item_(weights_.size()), loads_(blocks) {
  for (BlockIndex block = 0; block < blocks; ++block)
    by_load_.emplace_hint(by_load_.end(), 0, block);
}

double Packing::mean_load() const {
  return std::accumulate(weights_.begin(), weights_.end(), 0.0) /
         static_cast<double>(loads_.size());
}

void Packing::place(std::uint32_t item, BlockIndex block) {
  block_of_item_[item] = block;
  if (weights_[item] == 0) return;
  auto entry = by_load_.extract({loads_[block], block});
  entry.value().first = loads_[block] += weights_[item];
  by_load_.insert(std::move(entry));
}

void Packing::place_evenly(std::vector<std::uint32_t> items) {
  std::ranges::stable_sort(items, std::greater{},
                           [&](std::uint32_t item) { return weights_[item]; });
  for (std::size_t i = 0; i < items.size(); ++i)
    place(items[i],
          weights_[items[i]] > 0 ? lightest() : static_cast<BlockIndex>(i % loads_.size()));
}

void Packing::place_all_evenly() {
  std::vector<std::uint32_t> all(size());
  std::ranges::iota(all, 0);
  place_evenly(std::move(all));
}

Summary count_arcs(const Share& share, std::span<const std::uint32_t> bucket_of,
                   std::uint32_t buckets) {
  const Graph& graph = share.graph;
  Summary summary;
  summary.arcs.resize(share.reader + 1);
  auto& arcs = summary.arcs.back();
  arcs.resize(buckets);
  for (std::size_t row = share.first_row; row < share.last_row; ++row) {
    ++arcs[bucket_of[rank(graph.sources[row])]];
    if (!graph.directed() && graph.sources[row] != graph.targets[row])
      ++arcs[bucket_of[rank(graph.targets[row])]];
  }
  return summary;
}

Packing weigh_buckets(const Summary& summary, const RoutePlan& plan) {
  std::vector<std::uint64_t> weights(bucket_count(plan));
  for (const auto& arcs : summary.arcs)
    std::ranges::transform(arcs, weights, weights.begin(), std::plus{});
  return {std::move(weights), plan.blocks};
}

RouteTable place_near_readers(const Packing& packing, const Summary& summary,
                              const RoutePlan& plan) {
  RouteTable table{plan.blocks, buckets_of(plan), packing.block_of_item()};
  const std::size_t readers = std::min(plan.readers, plan.blocks);
  std::vector<std::uint64_t> read(plan.blocks * readers);
  for (std::size_t reader = 0; reader < std::min(readers, summary.arcs.size()); ++reader) {
    for (std::size_t bucket = 0; bucket < summary.arcs[reader].size(); ++bucket)
      read[table.block_of_bucket[bucket] * readers + reader] += summary.arcs[reader][bucket];
  }
  std::vector<BlockIndex> next_number(readers);
  std::ranges::iota(next_number, 0);
  std::vector<BlockIndex> numbers;
  for (BlockIndex block = 0; block < plan.blocks; ++block) {
    const auto claim = [&](std::size_t reader) {
      return std::pair{next_number[reader] < plan.blocks, read[block * readers + reader]};
    };
    std::size_t best = 0;
    for (std::size_t reader = 1; reader < readers; ++reader)
      best = claim(reader) > claim(best) ? reader : best;
    numbers.push_back(std::exchange(next_number[best], next_number[best] + plan.readers));
  }
  for (BlockIndex& block : table.block_of_bucket) block = numbers[block];
  return table;
}

}  // namespace blockgraph
