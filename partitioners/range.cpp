// Equal runs of consecutive ids. It costs nothing, and cuts well when ids follow the graph's shape.
#include "blockgraph/support/random.hpp"
#include "partitioners/partitioner.hpp"

namespace blockgraph {
namespace {

bool ranges_cut_well(const Graph& graph) {
  constexpr int samples = 4096;
  if (graph.sources.empty()) return true;
  Random random{0};
  int cut = 0;
  for (int i = 0; i < samples; ++i) {
    const std::size_t row = random.below(graph.sources.size());
    cut += rank(graph.sources[row]) / small_block != rank(graph.targets[row]) / small_block ? 1 : 0;
  }
  return cut <= tolerable_cut * samples;
}

}  // namespace

Assignment range_partition(const PartitionRequest& request) {
  const std::uint64_t vertices = request.graph.vertex_count();
  Assignment result{block_count(request, ranges_cut_well(request.graph)),
                    Buffer<BlockIndex>{vertices}};
  const auto start = [&](std::uint64_t block) {
    return result.block_of.begin() + (block * vertices + result.blocks - 1) / result.blocks;
  };
  for (BlockIndex block = 0; block < result.blocks; ++block) {
    std::fill(start(block), start(block + 1), block);
  }
  return result;
}

}  // namespace blockgraph
