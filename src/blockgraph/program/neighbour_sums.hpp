#pragma once

#include "blockgraph/graph/view.hpp"

namespace blockgraph {

namespace detail {

template <class T>
T sum_of(std::span<const Vertex> neighbours, const T* items) {
  T sum{};
  for (const Vertex neighbour : neighbours) sum += items[neighbour];
  return sum;
}

template <std::uint32_t Width, class T, class Receive>
void sum_slots(const View& view, const T* items, const Receive& receive) {
  const SlotView<Width> graph{view};
  const Vertex zero = view.size();
  std::uint64_t spilled = 0;
  for (const Vertex v : view.owned()) {
    T sum{};
    if (graph.spills(v)) [[unlikely]] {
      sum = sum_of(view.neighbours(v), items);
      spilled += view.degree(v);
    } else {
      for (std::size_t i = 0; i < Width; ++i) {
        const Vertex neighbour = graph.slots[std::size_t{v} * Width + i];
        sum += items[neighbour + (zero - v) * static_cast<Vertex>(neighbour == v)];
      }
    }
    receive(v, sum);
  }
  view.count_scanned(num_edges(view) - spilled);
}

}  // namespace detail

/// Calls `receive(v, sum)` for each owned vertex in turn, with the sum of its neighbours' items.
/// `items` has an element for each vertex and ghost, and then one more that is zero.
template <class T, class Receive>
void sum_over_neighbours(const View& view, std::span<const T> items, const Receive& receive) {
  if (view.arcs().width == 4) return detail::sum_slots<4>(view, items.data(), receive);
  if (view.arcs().width == 8) return detail::sum_slots<8>(view, items.data(), receive);
  // Each mispredicted end of a row drains the loads in flight, so items are fetched well ahead.
  constexpr std::size_t ahead = 48;
  const std::span<const Vertex> targets = view.arcs().targets;
  for (const Vertex v : view.owned()) {
    const auto neighbours = view.neighbours(v);
    const bool far_from_end =
        targets.data() + targets.size() - (neighbours.data() + neighbours.size()) >
        std::ptrdiff_t{ahead};
    const std::size_t lead = far_from_end ? ahead : 0;
    T sum{};
    for (const Vertex& neighbour : neighbours) {
      __builtin_prefetch(items.data() + (&neighbour)[lead]);
      sum += items[neighbour];
    }
    receive(v, sum);
  }
}

}  // namespace blockgraph
