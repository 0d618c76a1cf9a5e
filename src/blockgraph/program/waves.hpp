// The queue of a `Search`: vertices in waves of nearly equal labels.
#pragma once

#include "blockgraph/graph/block.hpp"
#include "blockgraph/program/report.hpp"
#include "blockgraph/support/opaque.hpp"

namespace blockgraph {

namespace detail {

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
  Buffer<Entry> aside;
  Buffer<Vertex> wave;

  const Label* labels = nullptr;
  const Block* block = nullptr;
  Vertex with_arcs = 0;
  Label least{};
  Label stride{};
  Label reach{};  ///< How far past a wave entries stay pending.
  Label horizon{};
  std::int64_t allowance = 0;

  static bool farther(const Entry& a, const Entry& b) { return a.label > b.label; }
  bool live(const Entry& entry) const { return labels[entry.vertex] == entry.label; }
  Label capped(Label from, Label step) const {
    return horizon - from <= step ? horizon : from + step;
  }

  /// Fills `wave` from the pending entries before `end`. Leaves it empty when the search is over.
  [[gnu::noinline]] void next_wave(Entry* end) {
    pending.resize(static_cast<std::size_t>(end - pending.data()));
    wave.clear();
    while (wave.empty() && !(pending.empty() && distant.empty())) {
      const Label limit = capped(std::min(least, horizon), stride);
      while (!distant.empty() && distant[0].label <= limit) {
        std::pop_heap(distant.begin(), distant.end(), farther);
        pending.push_back(distant.back());
        distant.resize(distant.size() - 1);
      }
      sort_out(limit, capped(limit, reach));
      if (!distant.empty()) least = std::min(least, distant[0].label);
    }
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

  /// Has no branch on the entries: each is written to every list, and only one list advances.
  void sort_out(const Label limit, const Label near) {
    aside.reserve(pending.size());
    wave.reserve(pending.size());
    Vertex* taken = wave.data();
    Entry* kept = pending.data();
    Entry* moved = aside.data();
    const Label* const current = labels;
    const Vertex first_leaf = with_arcs;
    Label lowest = unreached<Label>;
    for (const Entry entry : pending) {
      const bool is_live = current[entry.vertex] == entry.label;
      const bool stays = (entry.vertex < first_leaf) & (entry.label <= near);
      const bool is_due = entry.label <= limit;
      *taken = entry.vertex;
      *kept = entry;
      *moved = entry;
      taken += is_live & stays & is_due;
      kept += is_live & stays & !is_due;
      moved += is_live & !stays;
      lowest = std::min(lowest, entry.label);
    }
    least = lowest;
    wave.resize(static_cast<std::size_t>(taken - wave.data()));
    pending.resize(static_cast<std::size_t>(kept - pending.data()));
    for (const Entry& entry : std::span{aside.data(), moved}) {
      if (entry.vertex >= with_arcs) {
        shared.push_back(entry);
      } else if (entry.label > horizon) {
        later.push_back(entry);
      } else {
        distant.push_back(entry);
        std::push_heap(distant.begin(), distant.end(), farther);
      }
    }
  }
};

template <class Label, class Extend>
struct WaveFrontier {
  using value_type = Vertex;

  Waves<Label>* waves;
  Label* labels;
  Extend extend;
  typename Waves<Label>::Entry* end;
  const Vertex* next = nullptr;
  const Vertex* last = nullptr;
  Label here{};

  bool empty() {
    if (next != last) [[likely]]
      return false;
    waves->next_wave(end);
    next = waves->wave.begin();
    last = waves->wave.end();
    end = waves->pending.end();
    return next == last;
  }
  Vertex top() const { return *next; }
  void pop() { ++next; }
  void push(Vertex /*v*/) {}
  std::span<const Vertex> queued() const { return {next, last}; }

  void enter(Vertex v) { here = labels[v]; }
  template <class Weight>
  void reach(Vertex v, Weight weight) {
    const Label offered = extend(here, weight);
    const Label known = labels[v];
    *end = {offered, v};
    end += offered < opaque(known);
    labels[v] = std::min(known, offered);
  }
};

}  // namespace detail

}  // namespace blockgraph
