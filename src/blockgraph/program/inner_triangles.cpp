#include "blockgraph/program/inner_triangles.hpp"

#include <bit>
#include <numeric>

#include "blockgraph/support/wide_vectors.hpp"

namespace blockgraph {
namespace {

constexpr std::uint32_t least_hub_degree = 64;

struct Counting {
  Buffer<std::uint32_t> counts;
  Buffer<Vertex> spilled;
  Buffer<std::uint8_t> paths;
};

/// Looks for each of a vertex's neighbours in the slots of those before it, with no branch. It is
/// right unless one of them spills.
template <std::uint32_t Width>
void count_by_slots(const View& graph, std::uint32_t* counts) {
  using Row = SlotRow<Width>;
  const SlotView<Width> rows{graph};
  for (std::size_t v = graph.block().boundary, owned = graph.block().owned; v < owned; ++v) {
    __builtin_prefetch(rows.slots + std::min(v + 512, owned) * Width);
    // A spare slot holds the vertex itself. With all bits set, it matches nothing.
    const Row sought = rows.row(v) | (rows.row(v) == static_cast<std::uint16_t>(v));
    Row found{};
    const auto compare = [&](std::size_t least, std::size_t end) {
#pragma GCC unroll 8
      for (std::size_t second = least; second < end; ++second) {
#pragma GCC unroll 8
        for (std::size_t first = 0; first < second; ++first)
          found -= rows.row(rows.slots[v * Width + first]) == sought[second];
      }
    };
    // Most vertices of a triangulation have no more than six neighbours.
    constexpr std::size_t usual = std::min(Width, 6U);
    compare(1, usual);
    if (usual < Width && rows.slots[v * Width + usual] != v) compare(usual, Width);
    const auto words = std::bit_cast<std::array<std::uint64_t, Width / 4>>(found);
    counts[v] = std::reduce(words.begin(), words.end()) * 0x0001000100010001 >> 48;
  }
}

WITH_WIDE_VECTORS void count_interior(const View& graph, std::uint32_t* counts) {
  graph.arcs().width == 4 ? count_by_slots<4>(graph, counts) : count_by_slots<8>(graph, counts);
}

/// Counts the paths of two edges from `u` to each of its neighbours, through an owned vertex. Its
/// own count is set, and its ghosts' are added to, which makes theirs double in the end.
void count_by_lists(const View& graph, Vertex u, Counting& work) {
  const Vertex owned = graph.block().owned;
  std::uint8_t* const paths = work.paths.data();
  const auto neighbours = graph.neighbours(u);
  for (const Vertex w : neighbours) paths[w] = 0;
  for (const Vertex v : neighbours) {
    for (const Vertex w : graph.neighbours(v)) ++paths[w];
  }
  std::uint32_t twice = 0;
  for (const Vertex w : neighbours) {
    const std::uint32_t to_ghost = paths[w] & -std::uint32_t{w >= owned};
    work.counts[w] += to_ghost;
    twice += paths[w] + to_ghost;
  }
  work.counts[u] = twice / 2;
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
  work.counts.resize(graph.size());
  work.paths.resize(graph.size(), 0);
  const auto of_ghosts = std::span{work.counts}.subspan(graph.block().owned);
  std::ranges::fill(of_ghosts, 0);
  count_interior(graph, work.counts.data());
  graph.count_scanned(num_edges(graph));
  for (const Vertex v : graph.boundary()) count_by_lists(graph, v, work);
  const auto recount = [&](Vertex v) {
    if (v >= graph.block().boundary && !graph.is_ghost(v)) count_by_lists(graph, v, work);
  };
  for (const Vertex v : work.spilled) {
    recount(v);
    std::ranges::for_each(graph.neighbours(v), recount);
  }
  for (std::uint32_t& count : of_ghosts) count /= 2;
  return work.counts;
}

}  // namespace blockgraph
