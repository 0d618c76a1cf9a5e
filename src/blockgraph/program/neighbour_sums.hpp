#pragma once

#include "blockgraph/program/step.hpp"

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

// The rest is for programs that iterate in lockstep, and whose only mail is each boundary vertex
// publishing its item. Under a vertex cut an iteration takes a second round, in which ghosts sum
// over their own arcs for their owners.

/// How many times items have been published and summed before this step, or in it.
inline std::uint64_t iteration(const BlockStep& step) {
  return step.round() / (step.block().vertex_cut ? 2 : 1);
}

/// Takes the published items from the inbox. If it returns false the round has gone on ghosts'
/// sums, and the step should end. The total is carried over such a round.
template <class T, class Step>
bool receive_items(Step& step, const View& view, std::span<T> items) {
  const bool vertex_cut = step.block().vertex_cut;
  if (vertex_cut && step.round() % 2 == 0) return true;
  for (const auto& [ghost, item] : step.inbox()) items[ghost] = item;
  if (!vertex_cut) return true;
  for (const Vertex ghost : view.ghosts()) {
    if (view.degree(ghost) > 0)
      step.send(ghost, detail::sum_of(view.neighbours(ghost), items.data()));
  }
  if (step.block().index == 0) step.add(step.total());
  step.again();
  return false;
}

/// Sets each owned vertex's result to `finish(sum)`, with the sum over all of its neighbours in any
/// block. Call it once `receive_items` has returned true.
template <class T, class Step, class Finish>
void sum_over_neighbours(Step& step, const View& view, std::span<const T> items,
                         std::span<T> results, const Finish& finish) {
  if (!step.block().vertex_cut)
    return sum_over_neighbours(view, items, [&](Vertex v, T sum) { results[v] = finish(sum); });
  for (const Vertex v : view.owned()) results[v] = detail::sum_of(view.neighbours(v), items.data());
  for (const auto& [v, part] : step.inbox()) results[v] += part;
  for (const Vertex v : view.owned()) results[v] = finish(results[v]);
}

}  // namespace blockgraph
