// METIS, kept fast: clusters are contracted until the graph is small, METIS splits that, and the
// split is refined on the way back. A graph that is small already goes to METIS as it is.
// Blocks are even in vertices and in arcs. Only METIS's own part runs on one core.
#include "blockgraph/support/progress.hpp"
#include "partitioners/multilevel/call_metis.hpp"
#include "partitioners/multilevel/clusters.hpp"
#include "partitioners/multilevel/on_shares.hpp"
#include "partitioners/multilevel/split.hpp"

namespace blockgraph {
namespace {

/// METIS needs this many vertices to each block, and this many in all, to find a good cut.
constexpr std::uint64_t vertices_per_block = 60;
constexpr std::uint64_t least_vertices = 4000;
constexpr std::size_t few_arcs = 100'000;

constexpr double allowed_imbalance = 1.03;

/// With one constraint degrees are alike, and clusters that grow slowly stay round.
Load cluster_cap(const Level& level, std::uint64_t goal) {
  constexpr std::uint64_t most_members = 8;
  const Load total = level.total_weight();
  if (total.arcs == 0) goal = std::max(goal, 2 * level.size() / most_members);
  return {static_cast<std::uint32_t>(total.vertices / goal * 2),
          static_cast<std::uint32_t>(total.arcs / goal * 2 + 1)};
}

Labels split(const Level& level, BlockIndex blocks, std::uint64_t seed) {
  const std::uint64_t goal = std::max(least_vertices, vertices_per_block * blocks);
  Labels labels;
  if (level.size() <= 2 * goal || level.size() + level.targets.size() <= few_arcs) {
    labels = call_metis(level, blocks, seed);
  } else {
    labels = find_clusters(level, cluster_cap(level, goal), seed);
    ++progress().done;
    const Level coarse = contract(level, labels);
    const bool stalled = coarse.size() > level.size() / 4 * 3;
    const Labels parts =
        stalled ? call_metis(coarse, blocks, seed) : split(coarse, blocks, seed + 1);
    parallel_each(labels.size(), [&](std::size_t v) { labels[v] = parts[labels[v]]; });
  }
  Split improved{level, labels, blocks, allowed_imbalance, allowed_imbalance};
  rebalance(improved);
  refine(improved, level.targets.size() / 2 + 10 * few_arcs);
  ++progress().done;
  return labels;
}

Assignment cut_in_levels(const PartitionRequest& request) {
  const auto whole = [&] { return Assignment{1, {request.graph.vertex_count(), 0}}; };
  if (block_count(request, true) == 1) return whole();
  if (request.ranks != nullptr) return split_shares(request, split);
  Level level = finest_level(request.graph);
  choose_constraints(level);
  const BlockIndex blocks =
      block_count(request, level.total_weight().arcs == 0 && cuts_well(level));
  return blocks == 1 ? whole() : Assignment{blocks, split(level, blocks, request.seed)};
}

const auto registered =
    register_partitioner({.name = "metis",
                          .summary = "METIS on a contracted graph, refined on the way back",
                          .assign = cut_in_levels,
                          .takes_shares = true});

}  // namespace
}  // namespace blockgraph
