// Equal runs of consecutive ids. It costs nothing, and cuts well when ids follow the graph's shape.
#include <ranges>

#include "blockgraph/support/parallel.hpp"
#include "blockgraph/support/random.hpp"
#include "partitioners/common/routing.hpp"

namespace blockgraph {
namespace {

/// The share of edges that runs of this many ids would cut, from a sample.
double share_cut(const Graph& graph, std::size_t run) {
  constexpr int samples = 4096;
  if (graph.sources.empty()) return 0;
  Random random{0};
  double cut = 0;
  for (int i = 0; i < samples; ++i) {
    const std::size_t row = random.below(graph.sources.size());
    cut += rank(graph.sources[row]) / run != rank(graph.targets[row]) / run ? 1 : 0;
  }
  return cut / samples;
}

/// A ghost costs about as much as five arcs. In a large, sparse graph whose ids say little, a few
/// workers would each do more with their ghosts than one does with the whole graph.
BlockIndex choose_count(const PartitionRequest& request) {
  constexpr double arcs_per_ghost = 5;
  const Graph& graph = request.graph;
  const bool cuts_well = share_cut(graph, small_block) <= tolerable_cut;
  if (cuts_well || request.blocks != 0 || graph.vertex_count() < 4 * small_block)
    return block_count(request, cuts_well);
  const double arcs = 2 * static_cast<double>(graph.edge_count());
  const double others = request.workers - 1;
  const double ghosts =
      std::min(others * graph.vertex_count(),
               arcs * share_cut(graph, graph.vertex_count() / request.workers + 1));
  return arcs_per_ghost * ghosts > others * arcs ? 1 : request.workers;
}

Assignment cut_ranges(const PartitionRequest& request) {
  const std::uint64_t vertices = request.graph.vertex_count();
  Assignment result{choose_count(request), Buffer<BlockIndex>{vertices}};
  // Ranks judge by their own shares, and need a block each to share the memory.
  if (request.ranks != nullptr)
    result.blocks =
        std::max(request.ranks->broadcast(0, result.blocks), block_count(request, false));
  const auto block_of = [&](std::size_t v) { return range_block(v, vertices, result.blocks); };
  parallel_ranges(vertices, [&](std::size_t first, std::size_t last) {
    while (first < last) {
      const BlockIndex block = block_of(first);
      const auto rest = std::views::iota(first, last);
      const auto run = std::ranges::equal_range(rest, block, {}, block_of);
      std::fill_n(&result.block_of[first], run.size(), block);
      first += run.size();
    }
  });
  return result;
}

const auto registered = register_partitioner({.name = "range",
                                              .summary = "equal runs of ids; it costs nothing",
                                              .assign = cut_ranges,
                                              .takes_shares = true});

}  // namespace
}  // namespace blockgraph
