#include "blockgraph/graph/hubs.hpp"

#include <bit>

#include "blockgraph/graph/grouping.hpp"

namespace blockgraph {

std::uint8_t degree_class(std::uint32_t degree) {
  constexpr std::uint32_t exact = 64;
  if (degree < exact) return static_cast<std::uint8_t>(degree);
  const auto octave = static_cast<std::uint32_t>(std::bit_width(degree / exact)) - 1;
  return static_cast<std::uint8_t>(exact + 4 * octave + (degree >> (octave + 4)) % 4);
}

Buffer<Id> hubs_first(const Graph& graph) {
  const std::size_t vertices = graph.vertex_count();
  const std::array ends{graph.sources.first(graph.edge_count()),
                        graph.targets.first(graph.edge_count())};
  std::array<Buffer<std::uint32_t>, 2> degrees;
  // Each lane takes half of both columns, since a sorted one is the slower to count.
  parallel_for(degrees.size(), [&](std::size_t lane, unsigned /*thread*/) {
    Buffer<std::uint32_t> counts{vertices, 0};
    const std::size_t middle = graph.edge_count() / 2;
    for (std::size_t row = lane * middle; row < (lane == 0 ? middle : ends[0].size()); ++row) {
      ++counts[rank(ends[0][row])];
      ++counts[rank(ends[1][row])];
    }
    degrees[lane] = std::move(counts);
  });
  auto by_degree = group<Id>(UINT8_MAX + 1, vertices, [&](std::size_t v, auto&& emit) {
    emit(UINT8_MAX - degree_class(degrees[0][v] + degrees[1][v]), id_at(v));
  });
  return std::move(by_degree.items);
}

void find_leads(const Adjacency& arcs, std::span<const std::uint8_t> classes,
                std::span<Vertex> leads) {
  for (Vertex v = 0; v < leads.size(); ++v) {
    std::uint64_t best = v;
    for (std::uint32_t arc = arcs.offsets[v]; arc < arcs.offsets[v + 1]; ++arc) {
      const Vertex target = arcs.targets[arc];
      best = std::max(best, (classes[target] + std::uint64_t{1}) << 32 | target);
    }
    leads[v] = static_cast<Vertex>(best);
  }
}

}  // namespace blockgraph
