// The least total length between two vertices: Dijkstra's method from one end or both, and the two
// uses of the boundary index.
//
// Blocks run ahead of each other, so a label is never final and the first meeting proves nothing.
// Instead each side stops at its share of the best route so far, all of it or half, and the query
// ends when it falls quiet. Some vertex of a shortest route then has exact labels from both sides.
#pragma once

#include "blocks/queries/boundary_index.hpp"
#include "blocks/queries/route.hpp"

namespace blockgraph {

template <class Distance>
struct Meetings {
  Distance best = unreached<Distance>;
  /// Offers made less offers dealt with. A side's first offer is not counted as made, so at -1 the
  /// side has run out.
  std::array<std::int64_t, 2> open{};

  friend Meetings operator+(const Meetings& a, const Meetings& b) {
    return {std::min(a.best, b.best), {a.open[0] + b.open[0], a.open[1] + b.open[1]}};
  }
};

template <class Distance>
struct DistanceState {
  struct Entry {
    Distance key;
    Vertex vertex;
    bool jumped;  ///< It came by its block's clique, which therefore has nothing more to offer.
  };
  std::array<Nearest<Entry>, 2> pending;
  Distance best = unreached<Distance>;
  RouteFinder<Distance> route;

  std::size_t bytes() const { return pending[0].bytes() + pending[1].bytes() + route.bytes(); }
};

template <class Weight>
using LengthOf = SumOf<std::conditional_t<std::is_same_v<Weight, Unit>, std::uint32_t, Weight>>;

template <class Weight, class Distance = LengthOf<Weight>>
class Distances : public QueryProgram<Ends, std::array<Distance, 2>, Offer<Distance>,
                                      DistanceState<Distance>, Meetings<Distance>, Waypoint> {
 public:
  using Step = typename Distances::QueryProgram::Step;
  using Indexer = BoundaryIndexer<Weight, Distance>;

  static constexpr std::array initial{unreached<Distance>, unreached<Distance>};
  static constexpr bool order_free = true;
  static Distance key(const Offer<Distance>& offer) { return offer.distance; }
  Needs needs;

  /// A route is found by going forwards, which a search from the goal alone prepares best. Cliques
  /// hide the insides of blocks, so with them nothing less will do.
  Distances(bool from_both_ends, bool with_route,
            std::shared_ptr<const BoundaryIndex<Distance>> index = {})
      : needs{.weights = !std::is_same_v<Weight, Unit>, .in_edges = from_both_ends || with_route},
        with_route_{with_route},
        index_{std::move(index)},
        looks_up_{index_ && index_->has_table()} {
    if (!from_both_ends || (with_route && index_)) only_ = with_route ? backwards : forwards;
  }

  static Ends read(const Question& question) { return read_ends(question); }
  Mail<Offer<Distance>> start(const Ends& ends) const {
    if (looks_up_) return {ends[forwards], {}};
    return {{ends[forwards], {0, forwards}}, {ends[backwards], {0, backwards}}};
  }

  void compute(Step& step) const {
    if (step.phase() > 0) return find_route(step);
    if (with_route_) step.next_phase();
    looks_up_ ? look_up(step) : search(step);
  }

  std::vector<std::string> columns() const { return distance_columns(with_route_); }
  void report(typename Distances::Outcome& outcome, Answer& answer) const {
    report_distance(outcome.total.best, with_route_ ? &outcome.findings : nullptr, answer);
  }

 private:
  Distance radius(Distance best) const {
    return only_ || best == unreached<Distance> ? best : best / 2;
  }

  bool jumps(const Step& step) const {
    const BlockIndex here = step.block().index;
    return index_ && index_->has_clique(here) && here != step.query()[forwards].block &&
           here != step.query()[backwards].block;
  }

  void search(Step& step) const {
    auto& state = step.state();
    const auto& so_far = step.total_so_far();
    if (so_far.best == unreached<Distance> && (so_far.open[0] < 0 || so_far.open[1] < 0))
      return step.stop();
    state.best = std::min(state.best, so_far.best);
    Meetings<Distance> share;
    const auto offer = [&](Vertex v, Way way, Distance distance, bool jumped) {
      if (distance > state.best) return;
      auto& labels = step.values()[v];
      if (distance >= labels[way]) return;
      labels[way] = distance;
      ++share.open[way];
      if (step.block().is_ghost(v)) return step.send(v, {distance, way});
      if (const Distance rest = labels[opposite(way)]; rest != unreached<Distance>) {
        state.best = std::min(state.best, distance + rest);
      }
      if (only_ != opposite(way)) state.pending[way].push({distance, v, jumped});
    };
    for (const auto& [v, sent] : step.inbox()) {
      --share.open[sent.way];
      offer(v, sent.way, sent.distance, false);
    }

    // The engine's window suits a whole-graph search. A short query must not run that far ahead.
    auto way = nearer_side(state);
    const double first = way ? static_cast<double>(state.pending[*way].top().key) : 0;
    const double horizon = std::min(step.horizon(), 2 * first + 8 * step.key_step());
    for (std::size_t settled = 0; way; way = nearer_side(state)) {
      const auto distance = static_cast<double>(state.pending[*way].top().key);
      if (distance > horizon || ++settled > most_settled) {
        step.again(distance);
        break;
      }
      --share.open[*way];
      follow_edges(step, state.pending[*way].pop(), *way, offer);
    }
    share.best = state.best;
    step.add(share);
  }

  std::optional<Way> nearer_side(const DistanceState<Distance>& state) const {
    std::optional<Way> nearer;
    Distance least = radius(state.best);
    for (const Way way : both_ways) {
      if (state.pending[way].empty() || state.pending[way].top().key > least) continue;
      least = state.pending[way].top().key;
      nearer = way;
    }
    return nearer;
  }

  template <class MakeOffer>
  void follow_edges(Step& step, DistanceState<Distance>::Entry entry, Way way,
                    const MakeOffer& offer) const {
    if (entry.key != step.values().get(entry.vertex)[way]) return;
    const View graph = arcs_of(step, way);
    const auto length = lengths_in<Weight>(graph);
    const bool by_clique = jumps(step);
    for (const Edge e : graph.edges_from(entry.vertex)) {
      if (!by_clique || graph.is_ghost(e.target))
        offer(e.target, way, entry.key + length(e), false);
    }
    if (!by_clique || entry.jumped) return;
    auto& lengths = step.template scratch<Buffer<Distance>>();
    index_->read_clique(step.address(entry.vertex), way, lengths);
    graph.count_scanned(lengths.size());
    for (Vertex v = 0; v < lengths.size(); ++v) {
      if (lengths[v] != unreached<Distance>) offer(v, way, entry.key + lengths[v], true);
    }
  }

  /// If both ends lie in one block, A* looks for a shorter route that stays inside it.
  void look_up(Step& step) const {
    const auto [start, goal] = step.query();
    Distance& best = step.state().best;
    if (step.phase_begins()) best = index_->via_boundary(start, goal);
    step.count_touched(start.block == goal.block ? 0 : 2);
    const View graph = step.graph();
    const auto length = lengths_in<Weight>(graph);
    auto& pending = step.state().pending[forwards];
    const auto offer = [&, target = goal](Vertex v, Distance distance) {
      auto& [known, rest] = step.values()[v];
      if (distance >= known) return;
      known = distance;
      if (rest == unreached<Distance>) rest = index_->at_least(step.address(v), target);
      if (v == target.vertex) best = std::min(best, distance);
      pending.push({distance + rest, v, false});
    };
    if (step.phase_begins() && start.block == goal.block) offer(start.vertex, 0);
    for (std::size_t settled = 0; !pending.empty() && pending.top().key < best; ++settled) {
      // A lookup takes as long as a few of these, and the other workers would wait for the rest.
      if (settled == most_settled / 4) return step.again();
      const auto entry = pending.pop();
      const auto [here, rest] = step.values().get(entry.vertex);
      if (entry.key != here + rest) continue;
      for (const Edge e : graph.edges_from(entry.vertex)) {
        const bool is_dead_end = graph.degree(e.target) == 1 && e.target != goal.vertex &&
                                 graph.arcs().targets[graph.arcs().offsets[e.target]] == e.source;
        if (!graph.is_ghost(e.target) && !is_dead_end) offer(e.target, here + length(e));
      }
    }
    step.add({best});
  }

  void find_route(Step& step) const {
    const Distance best = step.total_so_far().best;
    const Address goal = step.query()[backwards];
    const bool hides_inside = jumps(step);
    step.state().route.template advance<Weight>(step, best, [&](Vertex v) -> Distance {
      const Address at = step.address(v);
      if (looks_up_) {
        const Distance outside = index_->via_boundary(at, goal);
        return at.block == goal.block ? std::min(outside, index_->at_least(at, goal)) : outside;
      }
      if (hides_inside && v >= step.block().boundary) return 0;
      return std::min(step.values().get(v)[backwards], radius(best));
    });
  }

  bool with_route_;
  std::shared_ptr<const BoundaryIndex<Distance>> index_;
  bool looks_up_;
  std::optional<Way> only_;
};

}  // namespace blockgraph
