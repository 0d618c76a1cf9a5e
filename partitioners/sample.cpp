// BC-BSP's Sample: runs of ids, cut where a sample of the ids says that the runs are equal.
//
// Between texts, a cut may move a little to where two neighbours have least in common. That keeps
// the URLs of a site together, or anything else whose ids start alike.
#include "partitioners/common/routing.hpp"

namespace blockgraph {
namespace {

/// Chance then makes a block about 1.6% too large or too small.
constexpr std::uint64_t names_per_block = 4096;
constexpr std::uint64_t most_names = 1 << 22;

/// How far a cut may move, as a share of a block.
constexpr double leeway = 0.025;

Summary summarize_names(const Share& share, const RoutePlan& plan) {
  return {sample_names(share.graph.ids, std::min(names_per_block * plan.blocks, most_names),
                       plan.seed)};
}

/// The shortest text that separates the most unlike pair of neighbours near `ideal`.
std::string split_near(const std::vector<std::string>& names, std::size_t ideal,
                       std::size_t reach) {
  if (ideal == 0) return {};
  const auto shared_length = [&](std::size_t at) {
    return static_cast<std::size_t>(std::ranges::mismatch(names[at], names[at - 1]).in1 -
                                    names[at].begin());
  };
  std::size_t best = ideal;
  for (std::size_t distance = 1; distance <= reach; ++distance) {
    for (const std::size_t at : {ideal - distance, ideal + distance}) {
      if (shared_length(at) < shared_length(best)) best = at;
    }
  }
  return names[best].substr(0, shared_length(best) + 1);
}

RouteTable tabulate_names(const Summary& summary, const RoutePlan& plan) {
  const auto& names = summary.sample.names;
  Buckets buckets{plan.blocks, plan.seed, {}, summary.sample.by_value};
  const auto reach =
      static_cast<std::size_t>(leeway * static_cast<double>(names.size()) / plan.blocks);
  for (BlockIndex block = 1; block < plan.blocks && !names.empty(); ++block) {
    const std::size_t ideal = names.size() * block / plan.blocks;
    buckets.splits.push_back(buckets.by_value ? names[ideal] : split_near(names, ideal, reach));
  }
  return {plan.blocks, std::move(buckets)};
}

constexpr Router sample_router{summarize_names, tabulate_names};

const auto registered = register_partitioner(routed_partitioner(
    "sample", "runs of ids, equal by a sample; keeps a site's URLs together", sample_router));

}  // namespace
}  // namespace blockgraph
