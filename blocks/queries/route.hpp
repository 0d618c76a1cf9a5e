// The route itself, once any method has found the distance. It takes two more phases.
//
// The first searches forwards again, but only through vertices that the method cannot rule out of a
// shortest route. The second walks back from the goal. Of several shortest routes it takes one with
// the fewest edges, and then the least id at each step back, so all methods and partitions agree.
#pragma once

#include "blocks/queries/ends.hpp"

namespace blockgraph {

template <class Distance>
class RouteFinder {
 public:
  std::size_t bytes() const { return labels_.bytes() + pending_.bytes(); }

  /// A step of either phase. `rest(v)` must be no more than the distance from `v` to the goal.
  template <class Weight, class Step, class Rest>
  void advance(Step& step, Distance shortest, const Rest& rest) {
    if (shortest == unreached<Distance>) return;
    if (step.phase() == 2) return walk_back(step);
    step.next_phase();
    // Sums of reals depend on their order, so a bound may be a little too high.
    if constexpr (std::is_floating_point_v<Distance>) shortest *= 1 + 1e-9;

    const View graph = step.graph();
    const auto offer = [&](Vertex v, const Label& label) {
      const Label known = labels_.get(v);
      if (label.distance > shortest || !(label < known)) return;
      if (graph.is_ghost(v)) {
        step.send(v, {label.distance, forwards, label.hops, label.parent});
      } else if (rest(v) > shortest - label.distance) {
        return;
      } else if (label.key() < known.key()) {
        pending_.push({label.key(), v});
      }
      labels_[v] = label;
    };
    const Address start = step.query()[forwards];
    if (step.phase_begins()) labels_ = SparseMap<Label>{graph.size()};
    const std::size_t labelled = labels_.size();
    if (step.phase_begins() && start.block == step.block().index) offer(start.vertex, {0});
    for (const auto& [v, sent] : step.inbox()) offer(v, {sent.distance, sent.hops, sent.parent});

    const auto length = lengths_in<Weight>(graph);
    for (std::size_t settled = 0; !pending_.empty() && settled < most_settled; ++settled) {
      if (static_cast<double>(pending_.top().key.distance) > step.horizon()) break;
      const auto [key, v] = pending_.pop();
      if (key != labels_.get(v).key() || step.address(v) == step.query()[backwards]) continue;
      for (const Edge e : graph.edges_from(v)) {
        offer(e.target, {key.distance + length(e), key.hops + 1, step.id(v)});
      }
    }
    if (!pending_.empty()) step.again(static_cast<double>(pending_.top().key.distance));
    step.count_touched(labels_.size() - labelled);
  }

 private:
  struct Key {
    Distance distance;
    std::uint32_t hops;
    friend auto operator<=>(const Key&, const Key&) = default;
  };
  struct Label {
    Distance distance = unreached<Distance>;
    std::uint32_t hops = 0;
    Id parent = no_id;

    Key key() const { return {distance, hops}; }
    friend auto operator<=>(const Label&, const Label&) = default;
  };
  struct Entry {
    Key key;
    Vertex vertex;
  };

  template <class Step>
  void walk_back(Step& step) {
    const Address goal = step.query()[backwards];
    const BlockIndex here = step.block().index;

    const auto walk = [&](Address at, std::uint32_t place) {
      for (; at.block == here; ++place) {
        step.found({place, step.id(at.vertex)});
        const Id parent = labels_.get(at.vertex).parent;
        if (parent == no_id) return;
        at = step.locate(parent);
      }
      step.send(at, {.hops = place});
    };
    if (step.phase_begins() && goal.block == here) walk(goal, 0);
    for (const auto& [v, sent] : step.inbox()) walk({here, v}, sent.hops);
  }

  SparseMap<Label> labels_;
  Nearest<Entry> pending_;
};

}  // namespace blockgraph
