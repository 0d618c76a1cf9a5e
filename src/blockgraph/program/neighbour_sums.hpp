#pragma once

#include <array>
#include <bit>

#include "blockgraph/graph/tiles.hpp"
#include "blockgraph/program/sheets.hpp"
#include "blockgraph/program/sweeps.hpp"
#include "blockgraph/support/opaque.hpp"

namespace blockgraph {

// These are inlined so that what `receive` adds up can stay in registers.
namespace detail {

/// Two 16-bit indexes. These loops are bound by their loads, and a shift is cheaper.
template <class Pair>
Pair in_one_load(const void* at) {
  std::uint32_t word = 0;
  std::memcpy(&word, at, sizeof word);
  return std::bit_cast<Pair>(opaque(word));
}

template <class T>
void fetch(const T* items, std::size_t count) {
  constexpr std::size_t line = 64;
  for (std::size_t i = 0; i < count; i += line / sizeof(T)) __builtin_prefetch(items + i);
}

template <class T>
T sum_of(std::span<const Vertex> neighbours, const T* items) {
  T sum{};
  for (const Vertex neighbour : neighbours) sum += items[neighbour];
  return sum;
}

template <std::uint32_t Width, class T, class Receive>
[[gnu::always_inline]] inline void sum_slots(const View& view, const T* items,
                                             const Receive& receive) {
  constexpr Vertex batch = 128;

  const auto zero = static_cast<std::uint16_t>(view.size());
  const std::uint16_t* slots = view.arcs().slots.data();
  const std::uint32_t* offsets = view.arcs().offsets.data();
  std::uint64_t spilled = 0;
  std::array<std::uint16_t, std::size_t{batch} * Width> rows;
  for (Vertex first = 0, owned = view.block().owned; first < owned; first += batch) {
    const Vertex count = std::min(batch, owned - first);
    copy_slots(view, first, count, zero, rows.data());
    // A later batch, and the degrees that most programs read next, come in meanwhile.
    fetch(slots + std::size_t{std::min(first + 2 * batch, owned)} * Width, rows.size());
    fetch(offsets + first, batch);
    for (std::size_t i = 0; i < count; ++i) {
      using Pair = std::array<std::uint16_t, 2>;
      const Pair front = in_one_load<Pair>(&rows[i * Width]);
      T sum = items[front[0]] + items[front[1]];
      for (std::size_t slot = 2; slot < Width; slot += 2) {
        const Pair pair = in_one_load<Pair>(&rows[i * Width + slot]);
        sum += items[pair[0]] + items[pair[1]];
      }
      const auto v = static_cast<Vertex>(first + i);
      if (front[0] == zero) [[unlikely]] {
        sum = sum_of(view.neighbours(v), items);
        spilled += view.degree(v);
      }
      receive(v, sum);
    }
  }
  view.count_scanned(num_edges(view) - spilled);
}

template <class T, class Receive>
[[gnu::always_inline]] inline void sum_rows(const View& view, const T* items,
                                            const Receive& receive) {
  // Each mispredicted end of a row drains the loads in flight, so items are fetched well ahead.
  constexpr std::size_t ahead = 48;
  const std::uint32_t* offsets = view.arcs().offsets.data();
  const std::span<const Vertex> targets = view.arcs().targets;
  for (const Vertex v : view.owned()) {
    const std::size_t last = offsets[v + 1];
    const Vertex* coming = targets.data() + (last + ahead < targets.size() ? ahead : 0);
    std::array<T, 2> sums{};
    std::size_t arc = offsets[v];
    for (; arc + 1 < last; arc += 2) {
      __builtin_prefetch(items + coming[arc]);
      __builtin_prefetch(items + coming[arc + 1]);
      sums[0] += items[targets[arc]];
      sums[1] += items[targets[arc + 1]];
    }
    if (arc < last) {
      __builtin_prefetch(items + coming[arc]);
      sums[0] += items[targets[arc]];
    }
    receive(v, sums[0] + sums[1]);
  }
  view.count_scanned(offsets[view.block().owned]);
}

template <class T>
struct TileSums : Buffer<T> {};

/// All sums are complete before the first is received.
template <class T, class Receive>
void sum_tiles(const BlockStep& step, const View& view, const T* items, const Receive& receive) {
  // A hub's arcs add to one sum, each waiting for the last, so several parts of a tile go abreast.
  constexpr std::size_t abreast = 8;
  constexpr std::size_t ahead = 128;
  auto& sums = step.scratch<TileSums<T>>();
  sums.clear();
  sums.resize(view.block().owned, T{});
  each_tile(view.arcs().tiles, view.block(),
            [&](std::size_t source, std::size_t target, std::span<const Tiles::Arc> arcs) {
              const auto add = [to = &sums[source], from = items + target](Tiles::Arc arc) {
                to[arc.source] += from[arc.target];
              };
              const std::size_t part = arcs.size() / abreast;
              for (std::size_t i = 0; i < part; ++i) {
                for (std::size_t lane = 0; lane < abreast; ++lane)
                  add(in_one_load<Tiles::Arc>(&arcs[lane * part + i]));
                __builtin_prefetch(&arcs[i % abreast * part + i] + ahead);
              }
              std::ranges::for_each(arcs.subspan(abreast * part), add);
            });
  view.count_scanned(num_edges(view));
  for (const Vertex v : view.owned()) receive(v, sums[v]);
}

/// Only a program that asks for tiles has had them checked.
inline bool has_tiles(const BlockStep& step, const View& view) {
  return step.needs().sums && !view.arcs().tiles.starts.empty();
}

}  // namespace detail

/// Calls `receive(v, sum)` for each owned vertex in turn, with the sum of its neighbours' items.
/// `items` has an element for each vertex and ghost, and then one more that is zero.
template <class T, class Receive>
[[gnu::always_inline]] inline void sum_over_neighbours(const BlockStep& step, const View& view,
                                                       std::span<const T> items,
                                                       const Receive& receive) {
  if (view.arcs().width == 4) return detail::sum_slots<4>(view, items.data(), receive);
  if (view.arcs().width == 8) return detail::sum_slots<8>(view, items.data(), receive);
  if (detail::has_tiles(step, view)) return detail::sum_tiles(step, view, items.data(), receive);
  detail::sum_rows(view, items.data(), receive);
}

// The rest is for programs that iterate in lockstep, and whose only mail is `publish_all` of their
// values. Under a vertex cut an iteration takes a second round, in which ghosts sum over their own
// arcs for their owners.

/// How many times values have been published and summed before this step, or in it.
inline std::uint64_t iteration(const BlockStep& step) {
  return step.round() / (step.block().vertex_cut ? 2 : 1);
}

/// Gives ghosts their published values. If it returns false the round has gone on ghosts' sums,
/// and the step should end. The total is carried over such a round.
template <class Step>
bool receive_values(Step& step, const View& view) {
  read_published(step, step.values());
  if (!step.block().vertex_cut || step.round() % 2 == 0) return true;
  for (const Vertex ghost : view.ghosts()) {
    if (view.degree(ghost) > 0)
      step.send(ghost, detail::sum_of(view.neighbours(ghost), step.values().data()));
  }
  if (step.block().index == 0) step.add(step.total());
  step.again();
  return false;
}

/// Calls `receive(v, sum)` for each owned vertex, with the sum of its neighbours' values in any
/// block as they were before the call. Call it once `receive_values` has returned true.
template <class Step, class Receive>
[[gnu::always_inline]] inline void sum_values_of_neighbours(Step& step, const View& view,
                                                            const Receive& receive) {
  using Value = Step::Value;
  if (detail::has_tiles(step, view))
    return detail::sum_tiles(step, view, step.values().data(), receive);
  // The copy also brings a small block's values into the cache, in one stream.
  auto& [items, elsewhere] = step.template scratch<std::array<Buffer<Value>, 2>>();
  items.clear();
  items.append(step.values());
  items.push_back({});
  if (!step.block().vertex_cut) return sum_over_neighbours<Value>(step, view, items, receive);
  elsewhere.clear();
  elsewhere.resize(step.block().owned, {});
  for (const auto& [v, part] : step.inbox()) elsewhere[v] += part;
  for (const Vertex v : view.owned())
    receive(v, elsewhere[v] + detail::sum_of(view.neighbours(v), items.data()));
}

}  // namespace blockgraph
