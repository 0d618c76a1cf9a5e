// A partitioner as a plugin: Fennel (Tsourakakis and others, 2014). Each vertex in turn joins the
// block that holds most of its neighbours, less a penalty that grows with the block's size.
#include <cmath>

#include <blockgraph/partitioner.hpp>

namespace {

using namespace blockgraph;

Assignment assign(const PartitionRequest& request) {
  const Graph& graph = request.graph;
  const std::uint32_t count = graph.vertex_count();
  std::vector<std::vector<std::uint32_t>> earlier(count);
  for (std::size_t row = 0; row < graph.edge_count(); ++row) {
    const auto [low, high] = std::minmax(graph.sources[row], graph.targets[row]);
    if (low != high) earlier[rank(high)].push_back(rank(low));
  }

  Assignment result{block_count(request, false), Buffer<BlockIndex>{count}};
  const double penalty = 1.5 * std::sqrt(result.blocks) * static_cast<double>(graph.edge_count()) /
                         std::pow(count, 1.5);
  std::vector<double> sizes(result.blocks);
  std::vector<double> scores(result.blocks);
  for (std::uint32_t v = 0; v < count; ++v) {
    std::ranges::transform(sizes, scores.begin(), [&](double size) {
      return size > 1.1 * count / result.blocks ? -HUGE_VAL : -penalty * std::sqrt(size);
    });
    for (const std::uint32_t u : earlier[v]) ++scores[result.block_of[u]];
    result.block_of[v] = static_cast<BlockIndex>(std::ranges::max_element(scores) - scores.begin());
    ++sizes[result.block_of[v]];
  }
  return result;
}

const auto registered =
    register_partitioner({"fennel", "one greedy pass over the vertices", assign});

}  // namespace
