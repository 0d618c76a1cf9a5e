// The queue of a `Search`: vertices in waves of nearly equal labels.
//
// In a small world most vertices have a label long before their turn, and listing them would cost
// more than their edges do. There the queue has a ceiling: a label at or above it stands for its
// own entry, and is found by a pass over the labels when the ceiling rises.
#pragma once

#include <array>
#include <bit>
#include <functional>

#include "blockgraph/program/frontier.hpp"
#include "blockgraph/program/report.hpp"
#include "blockgraph/support/bits.hpp"
#include "blockgraph/support/opaque.hpp"
#include "blockgraph/support/wide_vectors.hpp"

namespace blockgraph {

namespace detail {

/// Lists the labels from `floor` and below `limit`. Returns how many that are reached lie above.
template <class Label, class Entry>
WITH_WIDE_VECTORS std::size_t list_between(std::span<const Label> labels, const Label floor,
                                           const Label limit, Buffer<Entry>& entries) {
  constexpr std::size_t batch = 512;
  std::uint32_t left = 0;
  for (std::size_t first = 0; first < labels.size(); first += batch) {
    // The comparisons are vectorised, and their answers are then read eight at a time.
    std::array<std::uint8_t, batch> is_listed{};
    const Label* const some = labels.data() + first;
    for (std::size_t i = 0, count = std::min(batch, labels.size() - first); i < count; ++i) {
      is_listed[i] = (some[i] >= floor) & (some[i] < limit);
      left += (some[i] >= limit) & (some[i] != unreached<Label>);
    }
    for (std::size_t i = 0; i < batch; i += 64) {
      for (auto bits = as_bits(&is_listed[i]); bits != 0; bits &= bits - 1) {
        const auto v = static_cast<Vertex>(first + i + std::countr_zero(bits));
        entries.push_back({labels[v], v});
      }
    }
  }
  return left;
}

/// An array with a row for each owned vertex, or with none.
struct SlotRows {
  const char* first = nullptr;
  std::size_t bytes = 0;

  template <class T>
  static SlotRows of(const Array<T>& items, std::uint32_t width) {
    return {reinterpret_cast<const char*>(items.data()), items.empty() ? 0 : width * sizeof(T)};
  }
  void fetch(Vertex v) const { __builtin_prefetch(first + v * bytes); }
};

/// The vertices whose edges are still to be followed. An entry is stale once its label has fallen.
template <class Label>
struct Waves {
  struct Entry {
    Label label;
    Vertex vertex;
  };

  Buffer<Entry> pending;  ///< Sorted out after every wave.
  Buffer<Entry> distant;  ///< A heap, so that no entry is sorted out more than a few times.
  Buffer<Entry> later;    ///< Past the horizon.
  Buffer<Entry> shared;   ///< Improved, and held by another block too.
  Buffer<Entry> told;     ///< Under a vertex cut: what the other blocks know already.
  Buffer<bool> is_told;   ///< All false between searches.
  Buffer<Vertex> wave;

  const Label* labels = nullptr;
  const Block* block = nullptr;
  const Adjacency* arcs = nullptr;
  std::array<SlotRows, 2> rows;  ///< What a vertex's turn will read: its slots and their weights.
  Vertex with_arcs = 0;
  Label least{};
  Label stride{};
  Label reach{};  ///< How far past a wave entries stay pending, however many they are.
  Label horizon{};
  std::int64_t allowance = 0;
  std::size_t room = 0;  ///< For the entries that any wave can add.

  Label ceiling = unreached<Label>;
  Label headroom{};  ///< How far the ceiling keeps above the waves.
  bool may_lower_ceiling = false;

  /// If set, it sees each wave first, and may do the work of some vertices and take them out.
  std::function<void()> thin_out;

  static constexpr auto farther = [](Entry a, Entry b) { return a.label > b.label; };
  bool live(const Entry& entry) const { return labels[entry.vertex] == entry.label; }
  Label capped(Label from, Label step) const {
    return horizon - from <= step ? horizon : from + step;
  }

  /// Fills `wave` from the pending entries before `end`. Leaves it empty when the search is over.
  [[gnu::noinline]] void next_wave(Entry* end) {
    pending.resize(static_cast<std::size_t>(end - pending.data()));
    wave.clear();
    while (wave.empty() && (!pending.empty() || !distant.empty() || raise_ceiling())) {
      const Label limit = capped(std::min(least, horizon), stride);
      while (!distant.empty() && distant[0].label <= limit) {
        std::pop_heap(distant.begin(), distant.end(), farther);
        pending.push_back(distant.back());
        distant.resize(distant.size() - 1);
      }
      sort_out(limit);
      if (pending.size() > 4 * wave.size() + 64 || (wave.empty() && limit == horizon))
        set_aside(capped(limit, reach));
      if (!distant.empty()) least = std::min(least, distant[0].label);
      if (thin_out && !wave.empty()) thin_out();
    }
    if (may_lower_ceiling && pending.size() + distant.size() + later.size() > block->size() / 64)
      lower_ceiling();
    pending.reserve(pending.size() + room_for_wave());
    // Waves that are too wide redo work without bound; ever narrower ones end as Dijkstra's method.
    allowance -= static_cast<std::int64_t>(wave.size());
    if (allowance < 0) {
      stride /= 2;
      reach /= 2;
      allowance = 2 * std::int64_t{with_arcs};
    }
    if (block->vertex_cut) {
      for (const Vertex v : wave) note_if_shared({labels[v], v});
    }
  }

  /// A block without slots may have so many arcs that room for all would take fresh pages.
  std::size_t room_for_wave() const {
    if (arcs->width != 0) return room;
    std::size_t entries = 1;
    for (const Vertex v : wave) entries += arcs->offsets[v + 1] - arcs->offsets[v];
    return entries;
  }

  static Label above(Label from, Label step) {
    return unreached<Label> - from <= step ? unreached<Label> : from + step;
  }

  /// Only once in a search, so that it cannot take turns with `raise_ceiling` without end.
  void lower_ceiling() {
    may_lower_ceiling = false;
    Label top = wave.empty() ? horizon : Label{};
    for (const Vertex v : wave) top = std::max(top, labels[v]);
    ceiling = above(top, headroom);
    for (auto* entries : {&pending, &distant, &later, &shared}) {
      const auto gone =
          std::ranges::remove_if(*entries, [&](Entry entry) { return entry.label >= ceiling; });
      entries->resize(entries->size() - gone.size());
    }
    std::ranges::make_heap(distant, farther);
  }

  /// Returns whether it has. It goes on until it has found enough entries to pay for the pass.
  bool raise_ceiling() {
    if (ceiling == unreached<Label> || (ceiling > horizon && ceiling - horizon >= headroom))
      return false;
    const std::size_t enough = block->size() / 256;
    least = ceiling;
    for (Label step = headroom; pending.size() <= enough && ceiling != unreached<Label>;
         step = above(step, step)) {
      if (list_below(above(ceiling, step)) <= enough) list_below(unreached<Label>);
    }
    return true;
  }

  /// Moves the ceiling up to `limit`. Returns how many labels are left above it.
  std::size_t list_below(const Label limit) {
    return list_between(std::span{labels, block->size()}, std::exchange(ceiling, limit), limit,
                        pending);
  }

  void note_if_shared(Entry entry) {
    if (entry.vertex < block->boundary || block->is_ghost(entry.vertex)) shared.push_back(entry);
  }

  /// Fills `wave` with the shared vertices whose labels are news.
  void list_news() {
    if (block->vertex_cut) {
      for (const Entry& entry : later) note_if_shared(entry);
      is_told.resize(std::max<std::size_t>(is_told.size(), block->size()), false);
      for (const Entry& entry : told) is_told[entry.vertex] |= live(entry);
    }
    for (const Entry& entry : shared) {
      if (live(entry) && (told.empty() || !is_told[entry.vertex])) wave.push_back(entry.vertex);
    }
    for (const Entry& entry : told) is_told[entry.vertex] = false;
  }

  /// Has no branch on labels: each entry is written to both lists, and at most one list advances.
  void sort_out(const Label limit) {
    wave.reserve(pending.size());
    Vertex* taken = wave.data();
    Entry* kept = pending.data();
    const Label* const current = labels;
    const Vertex first_leaf = with_arcs;
    const auto [slots, weights] = rows;
    Label lowest = unreached<Label>;
    for (const Entry entry : pending) {
      if (entry.vertex >= first_leaf) [[unlikely]] {
        shared.push_back(entry);
        continue;
      }
      slots.fetch(entry.vertex);
      weights.fetch(entry.vertex);
      const std::size_t is_live = current[entry.vertex] == entry.label;
      const std::size_t is_due = is_live & std::size_t{entry.label <= limit};
      *taken = entry.vertex;
      *kept = entry;
      taken += is_due;
      kept += is_live - is_due;
      lowest = std::min(lowest, entry.label);
    }
    least = lowest;
    wave.resize(static_cast<std::size_t>(taken - wave.data()));
    pending.resize(static_cast<std::size_t>(kept - pending.data()));
  }

  void set_aside(const Label near) {
    const auto far = std::ranges::remove_if(pending, [&](Entry entry) {
      if (entry.label > horizon) {
        later.push_back(entry);
      } else if (entry.label > near) {
        distant.push_back(entry);
        std::push_heap(distant.begin(), distant.end(), farther);
      }
      return entry.label > near;
    });
    pending.resize(pending.size() - far.size());
  }
};

template <class Label, class Extend, bool InSmallWorld = false>
struct WaveFrontier {
  using value_type = Vertex;

  Waves<Label>* waves;
  Label* labels;
  Extend extend;
  Waves<Label>::Entry* end;
  const Vertex* next = nullptr;
  const Vertex* last = nullptr;
  Label here{};
  Label ceiling{};

  bool empty() {
    if (next != last) [[likely]]
      return false;
    waves->next_wave(end);
    next = waves->wave.begin();
    last = waves->wave.end();
    end = waves->pending.end();
    ceiling = waves->ceiling;
    return next == last;
  }
  Vertex top() const { return *next; }
  void pop() { ++next; }
  void push(Vertex /*v*/) {}
  std::span<const Vertex> queued() const { return {next, last}; }

  void expect(Vertex v) const
    requires InSmallWorld
  {
    __builtin_prefetch(labels + v);
  }
  void enter(Vertex v) { here = labels[v]; }
  template <class Weight, std::size_t Count>
  void reach(const Fan<Weight, Count>& fan) {
    std::array<Label, Count> offered;
    std::array<Label, Count> known;
    for (std::size_t i = 0; i < Count; ++i) {
      offered[i] = extend(here, fan.weights[i]);
      known[i] = labels[fan.targets[i]];
      // In a small world nearly every offer fails, so there a branch is well predicted.
      if (InSmallWorld && Count == 1 && !(offered[i] < known[i])) return;
      labels[fan.targets[i]] = std::min(known[i], offered[i]);
    }
    for (std::size_t i = 0; i < Count; ++i) {
      *end = {offered[i], static_cast<Vertex>(fan.targets[i])};
      end += offered[i] < (InSmallWorld ? std::min(opaque(known[i]), ceiling) : opaque(known[i]));
    }
  }
};

}  // namespace detail

}  // namespace blockgraph
