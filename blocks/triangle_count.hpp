// Counts the triangles at each vertex of the simple undirected graph, for `triangles` and `lcc`.
//
// Each edge points at its end of greater degree, ties going to the greater id, so every triangle is
// found once, at its lowest corner, and no list of higher neighbours is longer than the square root
// of twice the edges. Four rounds: boundary vertices publish their degrees, then their lists;
// blocks count; and ghosts send their counts home.
//
// A small block of low degree directly counts the triangles that have one of its own edges, and
// leaves only its cut edges to these rounds. Those of its vertices that touch just one other block
// stay silent, and rank below all that speak. No triangle is left to find between two such.
#pragma once

#include <tsl/robin_map.h>

#include "blockgraph/program.hpp"
#include "blockgraph/support/random.hpp"

namespace blockgraph {

/// A higher neighbour is twice its index, or its id, plus one if edges run both ways.
struct CornerNews {
  std::uint64_t number = 0;
  std::vector<std::uint32_t> higher;
};

struct HigherNeighbours {
  std::vector<std::uint32_t> offsets{0};
  std::vector<std::uint32_t> entries;
  bool is_direct = false;
  Vertex listed = 0;  ///< The owned vertices from here on have all of their triangles, and no list.
  Vertex unlisted = 0;

  std::span<const std::uint32_t> of(Vertex v) const {
    const Vertex place = v < listed ? v : v - unlisted;
    return {entries.data() + offsets[place], entries.data() + offsets[place + 1]};
  }
};

/// A vertex's value is its `Count`. With `ByWays`, a triangle counts for a corner once for each way
/// that its far side runs.
template <class Count, bool ByWays>
struct TriangleCount : Program<Count, CornerNews, HigherNeighbours> {
  using Step = typename TriangleCount::Program::Step;
  static constexpr Needs needs{.direction = ByWays, .simple = true};

  void compute(Step& step) const {
    const View graph = step.simple();
    const auto corners = step.values();
    if (step.round() < 2) step.again();
    if (step.round() == 0) {
      count_inner(step);
      for (const Vertex v : graph.boundary()) {
        if (speaks(step, v)) step.publish(v, {graph.degree(v), {}});
      }
    } else if (step.round() == 1) {
      orient(step);
    } else if (step.round() == 2) {
      add_lists_of_ghosts(step);
      count(step);
    } else {
      for (const auto& [v, news] : step.inbox()) corners[v] += static_cast<Count>(news.number);
    }
  }

  static bool speaks(Step& step, Vertex v) {
    return !step.state().is_direct || step.block().copies_of(v).size() > 1;
  }

  static void count_inner(Step& step) {
    const auto inner =
        ByWays && step.directed() ? std::span<const std::uint32_t>{} : inner_triangles(step);
    const auto corners = step.values();
    for (Vertex v = 0; v < inner.size(); ++v) corners[v] = inner[v] * (ByWays ? 2 : 1);
    step.state().is_direct = !inner.empty();
    step.state().listed = inner.empty() ? step.block().owned : step.block().boundary;
    step.state().unlisted = step.block().owned - step.state().listed;
  }

  static void orient(Step& step) {
    const View graph = step.simple();
    const auto ways = step.block().simple_ways;
    HigherNeighbours& higher = step.state();
    const Vertex listed = higher.listed;
    const auto height = [&](Vertex v, std::uint64_t degree) {
      return degree << 32 | rank(step.id(v));
    };
    auto& heights = step.template scratch<Buffer<std::uint64_t>>();
    heights.clear();
    heights.resize(graph.size(), 0);
    for (Vertex v = 0; !higher.is_direct && v < listed; ++v)
      heights[v] = height(v, graph.degree(v));
    for (const auto& [ghost, news] : step.inbox()) heights[ghost] = height(ghost, news.number);
    auto& entries = step.template scratch<Buffer<std::uint32_t>>();
    entries.resize(num_edges(graph) + 1);
    higher.offsets.reserve(listed + graph.ghosts().size() + 1);
    std::uint32_t kept = 0;
    for (Vertex v = 0; v < listed; ++v) {
      const std::uint64_t own = speaks(step, v) ? height(v, graph.degree(v)) : 0;
      for (const Edge e : graph.edges_from(v)) {
        entries[kept] = 2 * e.target + (ways.empty() ? 1 : ways[e.index] - 1);
        kept += heights[e.target] > own ? 1 : 0;
      }
      higher.offsets.push_back(kept);
    }
    higher.entries.assign(entries.begin(), entries.begin() + kept);
    CornerNews news;
    for (const Vertex v : graph.boundary()) {
      if (!speaks(step, v)) continue;
      news.higher.clear();
      for (const auto entry : higher.of(v))
        news.higher.push_back(2 * rank(step.id(entry / 2)) + entry % 2);
      if (!news.higher.empty()) step.publish(v, news);
    }
  }

  /// A ghost's neighbour can close a triangle here only if this block knows it too.
  static void add_lists_of_ghosts(Step& step) {
    const View graph = step.simple();
    auto hash = [](std::uint32_t id) { return scramble(id); };
    tsl::robin_map<std::uint32_t, Vertex, decltype(hash)> known;
    HigherNeighbours& higher = step.state();
    const auto learn = [&](Vertex v) { known.emplace(rank(step.id(v)), v); };
    if (higher.is_direct) {
      for (const auto entry : higher.entries) learn(entry / 2);
    } else {
      known.reserve(graph.boundary().size() + graph.ghosts().size());
      for (const auto vertices : {graph.boundary(), graph.ghosts()})
        std::ranges::for_each(vertices, learn);
    }
    std::vector<std::span<const std::uint32_t>> lists(graph.ghosts().size());
    for (const auto& [ghost, news] : step.inbox()) lists[ghost - step.block().owned] = news.higher;
    for (const Vertex ghost : graph.ghosts()) {
      for (const auto entry : lists[ghost - step.block().owned]) {
        if (const auto found = known.find(entry / 2); found != known.end()) {
          higher.entries.push_back(2 * found->second + entry % 2);
        }
      }
      higher.offsets.push_back(static_cast<std::uint32_t>(higher.entries.size()));
    }
  }

  static void count(Step& step) {
    const View graph = step.simple();
    const auto corners = step.values();
    const HigherNeighbours higher = std::move(step.state());
    const auto worth = [](std::uint32_t entry) {
      return static_cast<std::uint8_t>(ByWays ? entry % 2 + 1 : 1);
    };
    std::vector<std::uint8_t> side_from_u(graph.size());
    Buffer<std::uint32_t> closing;
    for (Vertex u = 0; u < higher.listed; ++u) {
      if (higher.of(u).size() < 2) continue;
      for (const auto w : higher.of(u)) side_from_u[w / 2] = worth(w);
      for (const auto v : higher.of(u)) {
        // Whether a pair closes a triangle cannot be predicted, so those that do are listed first.
        closing.resize(higher.of(v / 2).size() + 1);
        std::uint32_t* end = closing.data();
        for (const auto w : higher.of(v / 2)) {
          *end = w;
          end += side_from_u[w / 2] != 0 ? 1 : 0;
        }
        std::uint64_t at_u = 0;
        std::uint64_t at_v = 0;
        for (const auto w : std::span{closing.data(), end}) {
          at_u += worth(w);
          at_v += side_from_u[w / 2];
          corners[w / 2] += worth(v);
        }
        if (at_u > 0) {
          corners[u] += static_cast<Count>(at_u);
          corners[v / 2] += static_cast<Count>(at_v);
        }
        graph.count_scanned(higher.of(v / 2).size());
      }
      for (const auto w : higher.of(u)) side_from_u[w / 2] = 0;
    }
    for (const Vertex ghost : graph.ghosts()) {
      if (corners[ghost] > 0) step.send(ghost, {static_cast<std::uint64_t>(corners[ghost]), {}});
    }
  }
};

}  // namespace blockgraph
