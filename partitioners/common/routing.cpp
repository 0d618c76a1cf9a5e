#include "partitioners/common/routing.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "blockgraph/support/parallel.hpp"

namespace blockgraph {
namespace {

std::uint64_t hash_name(std::string_view name, std::uint64_t seed) {
  return XXH3_64bits_withSeed(name.data(), name.size(), seed);
}

auto order_of_ids(bool by_value) {
  return [by_value](std::string_view a, std::string_view b) {
    return by_value ? integer_less(a, b) : a < b;
  };
}

/// The greatest hash that stays, if only the `limit` least do.
std::uint64_t last_kept(const Buffer<std::uint64_t>& hashes, std::uint64_t limit) {
  if (hashes.size() <= limit) return UINT64_MAX;
  Buffer<std::uint64_t> order;
  order.append(hashes);
  std::ranges::nth_element(order, order.begin() + limit - 1);
  return order[limit - 1];
}

void add(NameSample& sample, NameSample more) {
  if (more.limit == 0) return;
  if (sample.by_value != more.by_value) std::ranges::sort((sample.by_value ? sample : more).names);
  more.by_value &= sample.by_value;
  std::vector<std::string> all;
  std::ranges::set_union(sample.names, more.names, std::back_inserter(all),
                         order_of_ids(more.by_value));
  Buffer<std::uint64_t> hashes;
  for (const std::string& name : all) hashes.push_back(hash_name(name, more.seed));
  const std::uint64_t last = last_kept(hashes, more.limit);
  sample = {more.limit, more.seed, more.by_value};
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (hashes[i] <= last) sample.names.push_back(std::move(all[i]));
  }
}

std::vector<Tie> sum_of(const std::vector<Tie>& a, const std::vector<Tie>& b) {
  const auto ends = [](const Tie& tie) { return std::pair{tie.low, tie.high}; };
  std::vector<Tie> all;
  std::ranges::merge(a, b, std::back_inserter(all), {}, ends, ends);
  std::vector<Tie> sum;
  for (const Tie& tie : all) {
    if (sum.empty() || ends(sum.back()) != ends(tie)) sum.push_back({tie.low, tie.high, 0});
    sum.back().edges += tie.edges;
  }
  return sum;
}

/// A rank's workers each stand for the reader of an equal run of its rows.
RouteTable table_for(const Router& router, const PartitionRequest& request, const RoutePlan& plan) {
  const Graph& graph = request.graph;
  Ranks* ranks = request.ranks;
  // Every reader has every id, so one can speak for all unless edges matter.
  if (!router.uses_buckets) return router.tabulate(router.summarize({graph}, plan), plan);
  const unsigned first = ranks != nullptr ? ranks->first_workers[ranks->rank] : 0;
  const unsigned readers =
      ranks != nullptr ? ranks->first_workers[ranks->rank + 1] - first : plan.readers;
  Summary own;
  for (unsigned reader = 0; reader < readers; ++reader) {
    const Share share{graph, first + reader, graph.edge_count() * reader / readers,
                      graph.edge_count() * (reader + 1) / readers};
    own = std::move(own) + router.summarize(share, plan);
  }
  if (ranks == nullptr) return router.tabulate(own, plan);
  Summary sum;
  for (unsigned from = 0; from < ranks->size; ++from)
    sum = std::move(sum) + ranks->broadcast(from, own);
  return router.tabulate(sum, plan);
}

}  // namespace

std::uint32_t Buckets::of(std::string_view name) const {
  if (splits.empty())
    return static_cast<std::uint32_t>(((hash_name(name, seed) >> 32) * count) >> 32);
  return static_cast<std::uint32_t>(std::ranges::upper_bound(splits, name, order_of_ids(by_value)) -
                                    splits.begin());
}

Buffer<std::uint32_t> Buckets::of_each(const Names& names) const {
  Buffer<std::uint32_t> buckets{names.count};
  const bool in_step = !splits.empty() && by_value == names.all_integers;
  parallel_ranges(names.count, [&](std::size_t first, std::size_t last) {
    const auto before = order_of_ids(by_value);
    Names::Digits digits;
    for (std::size_t i = first; i < last; ++i) {
      const std::string_view name = names.view(static_cast<std::uint32_t>(i), digits);
      const bool stays = in_step && i > first &&
                         (buckets[i - 1] == splits.size() || before(name, splits[buckets[i - 1]]));
      buckets[i] = stays ? buckets[i - 1] : of(name);
    }
  });
  return buckets;
}

Assignment RouteTable::assign(const Names& names) const {
  Assignment result{blocks, buckets.of_each(names)};
  parallel_each(names.count,
                [&](std::size_t i) { result.block_of[i] = block_of(result.block_of[i]); });
  return result;
}

NameSample sample_names(const Names& names, std::uint64_t limit, std::uint64_t seed) {
  Buffer<std::uint64_t> hashes{names.count};
  parallel_each(names.count, [&](std::size_t i) {
    Names::Digits digits;
    hashes[i] = hash_name(names.view(static_cast<std::uint32_t>(i), digits), seed);
  });
  const std::uint64_t last = last_kept(hashes, limit);
  NameSample sample{limit, seed, names.all_integers};
  for (std::uint32_t i = 0; i < names.count; ++i) {
    if (hashes[i] <= last) sample.names.push_back(names.text(i));
  }
  return sample;
}

Summary operator+(Summary a, const Summary& b) {
  add(a.sample, b.sample);
  a.arcs.resize(std::max(a.arcs.size(), b.arcs.size()));
  for (std::size_t reader = 0; reader < b.arcs.size(); ++reader) {
    auto& sums = a.arcs[reader];
    sums.resize(std::max(sums.size(), b.arcs[reader].size()));
    std::ranges::transform(b.arcs[reader], sums, sums.begin(), std::plus{});
  }
  a.ties = sum_of(a.ties, b.ties);
  return a;
}

// BC-BSP has a hundred buckets to a block. More make it rarer for two hubs to share one.
std::uint32_t bucket_count(const RoutePlan& plan) {
  constexpr std::uint32_t most_counters = 1 << 23;
  return plan.blocks * std::clamp(most_counters / plan.readers / plan.blocks, 1U, 1024U);
}

Buckets buckets_of(const RoutePlan& plan) {
  return plan.ranges ? *plan.ranges : Buckets{bucket_count(plan), plan.seed};
}

Partitioner routed_partitioner(std::string name, std::string summary, const Router& router) {
  const auto assign = [&router](const PartitionRequest& request) {
    RoutePlan plan{block_count(request, false), request.workers, request.seed};
    if (router.uses_buckets && request.inputs.range_buckets) {
      plan.ranges = table_for(*find_partitioner("sample").router, request,
                              {bucket_count(plan), plan.readers, plan.seed})
                        .buckets;
    }
    return table_for(router, request, plan).assign(request.graph.ids);
  };
  return {.name = std::move(name),
          .summary = std::move(summary),
          .assign = assign,
          .takes_shares = true,
          .router = &router};
}

}  // namespace blockgraph
