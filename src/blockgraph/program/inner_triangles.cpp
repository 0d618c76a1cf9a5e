#include "blockgraph/program/inner_triangles.hpp"

#include <bit>
#include <cstring>
#include <numeric>

#include "blockgraph/support/wide_vectors.hpp"

namespace blockgraph {
namespace {

constexpr std::uint32_t least_hub_degree = 64;

struct Counting {
  Buffer<std::uint32_t> counts;
  Buffer<Vertex> spilled;
  Buffer<std::uint8_t> worths;  ///< All zero between uses.
};

/// Looks for each of a vertex's neighbours in the slots of those before it, with no branch. It is
/// right unless one of them spills.
template <class Row>
void count_by_slots(const View& graph, std::uint32_t* counts) {
  constexpr std::size_t width = sizeof(Row) / sizeof(std::uint16_t);
  const std::uint16_t* const slots = graph.arcs().slots.data();
  const auto row_of = [=](std::size_t v) {
    Row row;
    std::memcpy(&row, slots + v * width, sizeof row);
    return row;
  };
  for (std::size_t v = graph.block().boundary, owned = graph.block().owned; v < owned; ++v) {
    __builtin_prefetch(slots + std::min(v + 512, owned) * width);
    // A spare slot holds the vertex itself. With all bits set, it matches nothing.
    const Row sought = row_of(v) | (row_of(v) == static_cast<std::uint16_t>(v));
    Row found{};
#pragma GCC unroll 8
    for (std::size_t first = 0; first + 1 < width; ++first) {
      const Row far = row_of(slots[v * width + first]);
#pragma GCC unroll 8
      for (std::size_t second = first + 1; second < width; ++second) found -= far == sought[second];
    }
    const auto words = std::bit_cast<std::array<std::uint64_t, width / 4>>(found);
    counts[v] = std::reduce(words.begin(), words.end()) * 0x0001000100010001 >> 48;
  }
}

WITH_WIDE_VECTORS void count_interior(const View& graph, std::uint32_t* counts) {
  using Row4 [[gnu::vector_size(8)]] = std::uint16_t;
  using Row8 [[gnu::vector_size(16)]] = std::uint16_t;
  graph.arcs().width == 4 ? count_by_slots<Row4>(graph, counts)
                          : count_by_slots<Row8>(graph, counts);
}

/// A triangle is met from each of its other corners or, at a boundary vertex, each interior one.
std::uint32_t count_by_lists(const View& graph, Vertex u, Buffer<std::uint8_t>& worths) {
  const Vertex first_walked = u < graph.block().boundary ? graph.block().boundary : 0;
  const auto neighbours = graph.neighbours(u);
  for (const Vertex w : neighbours) worths[w] = w < first_walked ? 2 : 1;
  std::uint32_t twice = 0;
  for (const Vertex v : neighbours) {
    if (v < first_walked) continue;
    for (const Vertex w : graph.neighbours(v)) twice += worths[w];
  }
  for (const Vertex w : neighbours) worths[w] = 0;
  return twice / 2;
}

}  // namespace

std::span<const std::uint32_t> inner_triangles(const BlockStep& step) {
  const View graph = step.simple();
  const std::uint32_t width = graph.arcs().width;
  if (width == 0) return {};
  auto& work = step.scratch<Counting>();
  work.spilled.clear();
  for (const Vertex v : graph.owned()) {
    if (graph.degree(v) <= width) continue;
    if (graph.degree(v) >= least_hub_degree) return {};
    work.spilled.push_back(v);
  }
  work.counts.resize(graph.block().owned);
  work.worths.resize(graph.size(), 0);
  count_interior(graph, work.counts.data());
  graph.count_scanned(num_edges(graph));
  const auto recount = [&](Vertex v) { work.counts[v] = count_by_lists(graph, v, work.worths); };
  for (const Vertex v : graph.boundary()) recount(v);
  for (const Vertex v : work.spilled) {
    recount(v);
    for (const Vertex neighbour : graph.neighbours(v)) {
      if (!graph.is_ghost(neighbour)) recount(neighbour);
    }
  }
  return work.counts;
}

}  // namespace blockgraph
