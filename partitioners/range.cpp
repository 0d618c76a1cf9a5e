// Equal runs of consecutive ids. It costs nothing, and cuts well when ids follow the graph's shape.
#include "blockgraph/support/random.hpp"
#include "partitioners/partitioner.hpp"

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
  if (cuts_well || request.blocks != 0 || graph.vertex_count() < 16 * small_block)
    return block_count(request, cuts_well);
  const double arcs = 2 * static_cast<double>(graph.edge_count());
  const double others = request.workers - 1;
  const double ghosts =
      std::min(others * graph.vertex_count(),
               arcs * share_cut(graph, graph.vertex_count() / request.workers + 1));
  return arcs_per_ghost * ghosts > others * arcs ? 1 : request.workers;
}

}  // namespace

Assignment range_partition(const PartitionRequest& request) {
  const std::uint64_t vertices = request.graph.vertex_count();
  Assignment result{choose_count(request), Buffer<BlockIndex>{vertices}};
  const auto start = [&](std::uint64_t block) {
    return result.block_of.begin() + (block * vertices + result.blocks - 1) / result.blocks;
  };
  for (BlockIndex block = 0; block < result.blocks; ++block) {
    std::fill(start(block), start(block + 1), block);
  }
  return result;
}

}  // namespace blockgraph
