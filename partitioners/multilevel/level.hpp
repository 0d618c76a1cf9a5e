// The weighted, symmetric graphs that multilevel partitioning works on.
#pragma once

#include "blockgraph/graph/grouping.hpp"
#include "blockgraph/partitioner.hpp"

namespace blockgraph {

/// A vertex's cluster, or its block.
using Labels = Buffer<std::uint32_t>;

/// What a vertex, or a group of them, adds to a block. Partitions keep both even.
struct Load {
  std::uint32_t vertices = 0;
  std::uint32_t arcs = 0;  ///< That leave the vertices.

  Load& operator+=(Load more) { return *this = {vertices + more.vertices, arcs + more.arcs}; }
  Load& operator-=(Load less) { return *this = {vertices - less.vertices, arcs - less.arcs}; }
  friend Load operator+(Load a, Load b) { return a += b; }
  friend Load operator-(Load a, Load b) { return a -= b; }
  bool within(Load cap) const { return (vertices <= cap.vertices) & (arcs <= cap.arcs); }
};

/// It has no loops, and ignores the user's weights: what counts is how many edges are cut.
struct Level {
  Buffer<std::uint32_t> offsets;
  Buffer<std::uint32_t> targets;
  Buffer<std::uint32_t> arc_weights;  ///< Empty if all are one; only then may arcs be parallel.
  Buffer<Load> weights;

  std::uint32_t size() const { return static_cast<std::uint32_t>(weights.size()); }
  std::uint32_t degree(std::uint32_t v) const { return offsets[v + 1] - offsets[v]; }
  Load total_weight() const;

  /// Calls `visit(target, weight)` for each arc of `v`.
  template <class Visit>
  void each_arc(std::uint32_t v, const Visit& visit) const {
    const std::uint32_t last = offsets[v + 1];
    if (arc_weights.empty()) {
      for (std::uint32_t arc = offsets[v]; arc < last; ++arc) visit(targets[arc], 1U);
    } else {
      for (std::uint32_t arc = offsets[v]; arc < last; ++arc) visit(targets[arc], arc_weights[arc]);
    }
  }
};

Level finest_level(const Graph& graph);

/// Where degrees are alike, even vertices are even arcs, and a second constraint would only cost
/// edges. Such a level is left with one: each vertex counts as itself and its arcs.
void choose_constraints(Level& level);

/// Whether balls of a small block's size have few edges that leave them.
bool cuts_well(const Level& level);

/// Makes one vertex of each cluster, and renumbers `clusters` to those vertices.
Level contract(const Level& level, Labels& clusters);

/// The same level, with one weighted arc in place of parallel ones.
Level without_parallels(const Level& level);

/// Sums weights by label, and forgets them in time proportional to the labels that it saw.
class Tally {
 public:
  explicit Tally(std::size_t labels) : sums_{labels, 0}, seen_{labels + 1} {}

  void add(std::uint32_t label, std::uint32_t weight) {
    seen_[count_] = label;
    count_ += sums_[label] == 0 ? 1 : 0;
    sums_[label] += weight;
  }
  std::uint32_t of(std::uint32_t label) const { return sums_[label]; }

  /// Calls `visit(label, sum)` for each label, in the order first seen, and starts afresh.
  template <class Visit>
  void drain(const Visit& visit) {
    for (const std::uint32_t label : std::span{seen_.data(), std::exchange(count_, 0)}) {
      visit(label, std::exchange(sums_[label], 0));
    }
  }

 private:
  Buffer<std::uint32_t> sums_;
  Buffer<std::uint32_t> seen_;
  std::size_t count_ = 0;
};

/// A tally for each core.
class Tallies {
 public:
  explicit Tallies(std::size_t labels) : labels_{labels}, by_thread_(available_cores()) {}

  /// A `parallel_for` of `task(index, tally)`.
  template <class Task>
  void share_out(std::size_t count, const Task& task) {
    parallel_for(count, [&](std::size_t index, unsigned thread) {
      // On the stack, its counter shares no cache line with another's.
      Tally tally = by_thread_[thread] ? std::move(*by_thread_[thread]) : Tally{labels_};
      task(index, tally);
      by_thread_[thread] = std::move(tally);
    });
  }

 private:
  std::size_t labels_;
  std::vector<std::optional<Tally>> by_thread_;
};

}  // namespace blockgraph
