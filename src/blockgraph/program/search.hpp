// Lowers labels along edges until none can fall: the work of BFS, shortest paths and their kin.
//
// A search picks up where the block's last one stopped and costs only what improves. Labels are
// never final, since a better route may leave the block and come back, so there is no visited flag.
// Vertices are taken in waves of nearly equal labels, as in Meyer and Sanders's delta-stepping.
#pragma once

#include <cmath>

#include "blockgraph/program/frontier.hpp"
#include "blockgraph/program/pull.hpp"
#include "blockgraph/program/report.hpp"
#include "blockgraph/program/step.hpp"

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
  Buffer<Entry> ghosts;
  Buffer<Entry> aside;
  Buffer<Vertex> wave;

  const Label* labels = nullptr;
  Vertex owned = 0;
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
      allowance = 2 * std::int64_t{owned};
    }
  }

  /// Has no branch on the entries: each is written to every list, and only one list advances.
  void sort_out(const Label limit, const Label near) {
    aside.reserve(pending.size());
    wave.reserve(pending.size());
    Vertex* taken = wave.data();
    Entry* kept = pending.data();
    Entry* moved = aside.data();
    const Label* const current = labels;
    const Vertex first_ghost = owned;
    Label lowest = unreached<Label>;
    for (const Entry entry : pending) {
      const bool is_live = current[entry.vertex] == entry.label;
      const bool stays = (entry.vertex < first_ghost) & (entry.label <= near);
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
      if (entry.vertex >= owned) {
        ghosts.push_back(entry);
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

/// `Label` is a number that is never negative, and starts as `unreached`. A program that searches
/// must use its labels as its keys. A step holds one search of each label type at a time.
template <class Label>
class Search {
 public:
  /// Over the step's values.
  template <class Step>
  explicit Search(Step& step) : Search{step, step.values()} {}

  /// Over any labels that the block keeps, one for each vertex and ghost.
  Search(BlockStep& step, std::span<Label> labels)
      : step_{step}, labels_{labels}, waves_{step.scratch<detail::Waves<Label>>()} {
    for (auto* entries : {&waves_.pending, &waves_.distant, &waves_.later, &waves_.ghosts}) {
      entries->clear();
    }
    for (const Vertex v : step.resumed()) waves_.pending.push_back({labels_[v], v});
  }

  /// Lowers the label of `v`, if `label` is less.
  void offer(Vertex v, Label label) {
    if (!(label < labels_[v])) return;
    labels_[v] = label;
    waves_.pending.push_back({label, v});
  }

  /// For a search that counts hops and mails them as they are. Call it after offering the inbox and
  /// before `run`: it takes over any level that is too dense to be worth following edge by edge.
  /// It does so only in an undirected graph.
  template <class Step>
  void pull_dense_levels(Step& step) {
    detail::pull_dense_levels(step, labels_, waves_.pending);
  }

  /// Offers `extend(label, weight)` across each edge of every vertex that improves, up to the
  /// step's horizon. `extend` must never give less than `label`. `Weight` is the graph's weight
  /// type, `Unit`, or `Edge` for the edge itself. Returns the ghosts that improved.
  template <class Weight = Unit, class Extend>
  std::span<const Vertex> run(const View& view, Extend extend) {
    prepare(view, !std::is_same_v<Weight, Unit>);
    visit_frontier<Weight>(view, detail::WaveFrontier<Label, Extend>{&waves_, labels_.data(),
                                                                     extend, waves_.pending.end()});
    for (const auto& entry : waves_.later) {
      if (waves_.live(entry)) step_.again(entry.vertex, static_cast<double>(entry.label));
    }
    for (const auto& entry : waves_.ghosts) {
      if (waves_.live(entry)) waves_.wave.push_back(entry.vertex);
    }
    return waves_.wave;
  }

  template <class Weight = Unit, class Extend>
  std::span<const Vertex> run(Extend extend) {
    return run<Weight>(step_.graph(), extend);
  }

 private:
  static Label as_label(double key) {
    return key < static_cast<double>(unreached<Label>) ? static_cast<Label>(std::max(key, 0.0))
                                                       : std::numeric_limits<Label>::max();
  }

  void prepare(const View& view, bool weighted) {
    const std::size_t arcs = num_edges(view);
    const Vertex owned = view.block().owned;
    // A wave holds each vertex once, so it adds at most one entry for each arc.
    waves_.pending.reserve(waves_.pending.size() + view.size() + arcs + 1);
    waves_.labels = labels_.data();
    waves_.owned = owned;
    waves_.allowance = 4 * std::int64_t{owned};
    // One step up, because a key is a label rounded to a double.
    waves_.horizon = as_label(std::nextafter(step_.horizon(), infinity));
    const double degree = std::max(2.5, static_cast<double>(arcs) / std::max(owned, Vertex{1}));
    const double stride = step_.key_step() * 6 / degree;
    waves_.stride =
        weighted ? std::max(as_label(stride), Label{std::is_integral_v<Label>}) : Label{1};
    waves_.reach = weighted ? as_label(16 * stride) : Label{};
    waves_.least = unreached<Label>;
    for (const auto& entry : waves_.pending) waves_.least = std::min(waves_.least, entry.label);
  }

  BlockStep& step_;
  std::span<Label> labels_;
  detail::Waves<Label>& waves_;
};

template <class Step>
Search(Step&) -> Search<typename Step::Value>;

}  // namespace blockgraph
