#include "blockgraph/program/inner_triangles.hpp"

#include "blockgraph/program/sweeps.hpp"
#include "blockgraph/support/wide_vectors.hpp"

namespace blockgraph {
namespace {

constexpr std::uint32_t least_hub_degree = 64;

struct Counting {
  Buffer<std::uint32_t> counts;
  Buffer<std::uint16_t> rows;
  Buffer<Vertex> spilled;
  Buffer<std::uint8_t> worths;  ///< All zero between uses.
};

/// Compares the neighbours of all of a vertex's neighbours with its own, with no branch. It is
/// right unless one of them spills.
template <std::size_t Width>
void count_by_slots(const View& graph, Counting& work) {
  constexpr Vertex batch = 32;
  const Vertex owned = graph.block().owned;
  const auto none = static_cast<std::uint16_t>(owned);
  work.rows.resize((owned + 1) * Width);
  std::uint16_t* const rows = work.rows.data();
  copy_slots(graph, 0, owned, none, rows);
  std::fill_n(rows + owned * Width, Width, none);
  alignas(64) std::array<std::array<std::uint16_t, Width * Width>, batch> gathered;
  for (Vertex first = graph.block().boundary; first < owned; first += batch) {
    const Vertex count = std::min(batch, owned - first);
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t slot = 0; slot < Width; ++slot)
        std::memcpy(&gathered[i][slot * Width], rows + rows[(first + i) * Width + slot] * Width,
                    Width * sizeof none);
    }
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint16_t* own = rows + (first + i) * Width;
      std::uint16_t twice = 0;
#pragma GCC unroll 1
      for (const std::uint16_t far : gathered[i]) {
        std::uint16_t distance = UINT16_MAX;
        for (std::size_t slot = 0; slot < Width; ++slot)
          distance = std::min(distance, static_cast<std::uint16_t>(far ^ own[slot]));
        twice += static_cast<std::uint16_t>((distance == 0) & (far != none));
      }
      work.counts[first + i] = twice / 2;
    }
  }
}

WITH_WIDE_VECTORS void count_interior(const View& graph, Counting& work) {
  graph.arcs().width == 4 ? count_by_slots<4>(graph, work) : count_by_slots<8>(graph, work);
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
  count_interior(graph, work);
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
