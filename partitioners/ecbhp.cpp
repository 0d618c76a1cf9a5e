// BC-BSP's edge-cluster balanced hash partition: as `bhp`, but buckets that many edges join are
// put in one block, while it has room.
//
// Edges are counted between groups of neighbouring buckets, so that the counts stay few. The
// heaviest group goes first, to the block with the greatest edges * (1 - load / cap). A group that
// is too heavy for that, or that fits nowhere, is broken into its buckets, which go as in `bhp`.
#include "blockgraph/graph/grouping.hpp"
#include "partitioners/common/packing.hpp"
#include "partitioners/multilevel/level.hpp"

namespace blockgraph {
namespace {

constexpr double bucket_imbalance = 1.02;
constexpr std::uint32_t groups_per_block = 100;
constexpr std::uint32_t most_groups = 2048;

/// Group `g` is the buckets from `g * width`.
struct Grouping {
  std::uint32_t buckets;
  std::uint32_t width;
  std::uint32_t count;

  explicit Grouping(const RoutePlan& plan)
      : buckets{bucket_count(plan)},
        width{(buckets - 1) / std::min(groups_per_block * plan.blocks, most_groups) + 1},
        count{(buckets - 1) / width + 1} {}

  std::vector<std::uint32_t> members(std::uint32_t group) const {
    std::vector<std::uint32_t> all(std::min(width, buckets - group * width));
    std::ranges::iota(all, group * width);
    return all;
  }
};

Summary summarize_ties(const Share& share, const RoutePlan& plan) {
  const Grouping groups{plan};
  auto places = buckets_of(plan).of_each(share.graph.ids);
  Summary summary = count_arcs(share, places, groups.buckets);
  for (std::uint32_t& place : places) place /= groups.width;
  Buffer<std::uint32_t> edges{std::size_t{groups.count} * groups.count, 0};
  for (std::size_t row = share.first_row; row < share.last_row; ++row) {
    const auto [low, high] =
        std::minmax(places[rank(share.graph.sources[row])], places[rank(share.graph.targets[row])]);
    ++edges[low * groups.count + high];
  }
  for (std::uint32_t low = 0; low < groups.count; ++low) {
    for (std::uint32_t high = low + 1; high < groups.count; ++high) {
      if (const auto count = edges[low * groups.count + high]; count > 0)
        summary.ties.push_back({low, high, count});
    }
  }
  return summary;
}

void pack_by_ties(Packing& packing, const Summary& summary, const RoutePlan& plan) {
  const Grouping groups{plan};
  const auto ties = group<Tie>(groups.count, summary.ties.size(), [&](std::size_t i, auto&& emit) {
    emit(summary.ties[i].low, summary.ties[i]);
    emit(summary.ties[i].high, summary.ties[i]);
  });
  std::vector<double> weights(groups.count);
  for (std::uint32_t bucket = 0; bucket < groups.buckets; ++bucket)
    weights[bucket / groups.width] += static_cast<double>(packing.weight(bucket));

  const double cap = bucket_imbalance * packing.mean_load();
  std::vector<std::uint32_t> whole;
  std::vector<std::uint32_t> broken;
  for (std::uint32_t g = 0; g < groups.count; ++g) {
    if (weights[g] > 0 && weights[g] <= cap / 2) {
      whole.push_back(g);
    } else {
      broken.append_range(groups.members(g));
    }
  }
  packing.place_evenly(std::move(broken));

  std::ranges::stable_sort(whole, std::greater{}, [&](std::uint32_t g) { return weights[g]; });
  std::vector<std::optional<BlockIndex>> block_of_group(groups.count);
  Tally edges_to{plan.blocks};
  for (const std::uint32_t g : whole) {
    const auto load = [&](BlockIndex block) { return static_cast<double>(packing.load(block)); };
    for (const Tie& tie : ties[g]) {
      if (const auto block = block_of_group[tie.low + tie.high - g])
        edges_to.add(*block, static_cast<std::uint32_t>(tie.edges));
    }
    BlockIndex best = packing.lightest();
    double best_score = 0;
    edges_to.drain([&](BlockIndex block, std::uint32_t edges) {
      const double score = edges * (1 - load(block) / cap);
      if (score > best_score && load(block) + weights[g] <= cap)
        std::tie(best, best_score) = std::pair{block, score};
    });
    if (load(best) + weights[g] > cap) {
      packing.place_evenly(groups.members(g));
      continue;
    }
    block_of_group[g] = best;
    for (const std::uint32_t bucket : groups.members(g)) packing.place(bucket, best);
  }
}

RouteTable tabulate_ties(const Summary& summary, const RoutePlan& plan) {
  Packing tied = weigh_buckets(summary, plan);
  Packing even = tied;
  pack_by_ties(tied, summary, plan);
  // A hub that finds every block nearly full can break the cap. Balance then comes before ties.
  const std::uint64_t heaviest = tied.load(tied.heaviest());
  if (static_cast<double>(heaviest) > bucket_imbalance * tied.mean_load()) {
    even.place_all_evenly();
    if (even.load(even.heaviest()) < heaviest) return place_near_readers(even, summary, plan);
  }
  return place_near_readers(tied, summary, plan);
}

constexpr Router ecbhp_router{summarize_ties, tabulate_ties, true};

const auto registered = register_partitioner(routed_partitioner(
    "ecbhp", "as bhp, with buckets that many edges join kept together", ecbhp_router));

}  // namespace
}  // namespace blockgraph
