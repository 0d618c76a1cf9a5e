// Breadth-first search between two vertices, from one end or both.
//
// A level takes two rounds. In the first, the side whose frontier has fewer edges follows them; in
// the second, owners take in what was reached. Vertices are only checked against the other side
// until their level has proved not to be the last, so the largest level of all is never stored.
// Levels keep step everywhere, so the first meeting is a shortest one.
#pragma once

#include "blockgraph/support/opaque.hpp"
#include "blocks/queries/route.hpp"

namespace blockgraph {

using Hops = std::uint32_t;

/// A guide lets an index cut a search short. This one knows nothing.
struct NoGuide {
  Ends read(const Question& question) const { return read_ends(question); }
  /// The length of some route, which the search need only try to beat.
  Hops known_route(const Ends& /*ends*/) const { return unreached<Hops>; }
  /// Whether the search should go on through a vertex.
  bool admits(const Ends& /*ends*/, Address /*at*/, Way /*way*/) const { return true; }
  /// Whether reaching a vertex is as good as meeting.
  bool proves(const Ends& /*ends*/, Address /*at*/, Way /*way*/) const { return false; }
};

struct Fronts {
  std::array<std::uint64_t, 2> edges{};  ///< That leave each frontier.
  std::array<Hops, 2> depth{};
  Hops whole_levels = 0;  ///< Of the backward side, with the goal's own.
  Hops best = unreached<Hops>;
  bool met = false;

  friend Fronts operator+(const Fronts& a, const Fronts& b) {
    return {{a.edges[0] + b.edges[0], a.edges[1] + b.edges[1]},
            {std::max(a.depth[0], b.depth[0]), std::max(a.depth[1], b.depth[1])},
            std::max(a.whole_levels, b.whole_levels),
            std::min(a.best, b.best),
            a.met || b.met};
  }
};

/// Says of nearly every other vertex that it is not among some, by a branch that can be predicted.
/// A hash table's probes cannot, and a search asks once for each edge.
class Sieve {
 public:
  void fill(std::span<const Vertex> vertices) {
    words_.clear();
    words_.resize(std::bit_ceil(vertices.size() + 1), 0);
    for (const Vertex v : vertices) words_[word_of(v)] |= bit_of(v);
  }
  bool may_hold(Vertex v) const { return (words_[word_of(v)] & bit_of(v)) != 0; }

 private:
  std::size_t word_of(Vertex v) const { return (v >> 6) & (words_.size() - 1); }
  static std::uint64_t bit_of(Vertex v) { return std::uint64_t{1} << (v & 63); }

  Buffer<std::uint64_t> words_;
};

struct LevelState {
  struct Side {
    SparseMap<Hops> hops;
    Buffer<Vertex> frontier;
    std::uint64_t edges = 0;
    Hops depth = 0;
    Buffer<Vertex> reached;  ///< At `depth`, with repeats, and not yet taken in.
  };
  std::array<Side, 2> sides;
  RouteFinder<Hops> route;

  std::size_t bytes() const {
    std::size_t sum = route.bytes();
    for (const Side& side : sides) {
      sum +=
          side.hops.bytes() + (side.frontier.capacity() + side.reached.capacity()) * sizeof(Vertex);
    }
    return sum;
  }
};

template <class Guide>
struct Levels : QueryProgram<Ends, Nothing, Offer<Hops>, LevelState, Fronts, Waypoint> {
  Guide guide;
  bool with_route;
  std::optional<Way> only;
  Needs needs;

  /// A route is found by going forwards, which a search from the goal alone prepares best.
  Levels(Guide its_guide, bool from_both_ends, bool route)
      : guide{std::move(its_guide)}, with_route{route}, needs{.in_edges = from_both_ends || route} {
    if (!from_both_ends) only = route ? backwards : forwards;
  }

  Ends read(const Question& question) const { return guide.read(question); }
  static Mail<Message> start(const Ends& ends) {
    return {{ends[forwards], {0, forwards}}, {ends[backwards], {0, backwards}}};
  }

  void compute(Step& step) const {
    if (step.phase() > 0) return find_route(step);
    if (step.total_so_far().met) return;
    if (step.phase_begins()) {
      for (auto& side : step.state().sides)
        side.hops = SparseMap{step.block().size(), unreached<Hops>};
      if (with_route) step.next_phase();
    }
    step.round() % 2 == 0 ? take_in(step) : follow_edges(step);
  }

  std::vector<std::string> columns() const { return distance_columns(with_route); }
  void report(Outcome& outcome, Answer& answer) const {
    report_distance(outcome.total.best, with_route ? &outcome.findings : nullptr, answer);
  }

 private:
  void meet(Step& step, Hops distance) const {
    step.add({.best = distance, .met = true});
    if (!with_route) step.stop();
  }

  /// A route is searched for forwards, and would follow all edges of the forward frontier. When
  /// that is the heavier side, one more whole level from the goal rules nearly all of it out.
  bool completes_levels(Way way) const { return with_route && !only && way == backwards; }

  /// Whether one of the `edges` from `frontier` leads to the other side, which only its frontier
  /// can be.
  static bool touches(Step& step, std::span<const Vertex> frontier, const View& graph,
                      const LevelState::Side& other, std::size_t edges) {
    if (other.frontier.empty()) return false;
    const auto any_target = [&](const auto& is_met) {
      std::size_t seen = 0;
      for (const Vertex v : frontier) {
        const std::span targets{graph.arcs().targets.data() + graph.arcs().offsets[v],
                                graph.degree(v)};
        seen += targets.size();
        if (!std::ranges::any_of(targets, is_met)) continue;
        graph.count_scanned(seen);
        step.count_touched(seen);
        return true;
      }
      return false;
    };
    const auto is_met = [&](Vertex v) { return other.hops.find(v) != nullptr; };
    if (other.frontier.size() > 4 * edges) return any_target(is_met);
    auto& sieve = step.scratch<Sieve>();
    sieve.fill(other.frontier);
    return any_target([&](Vertex v) { return sieve.may_hold(v) && is_met(v); });
  }

  void follow_edges(Step& step) const {
    const Fronts& all = step.total();
    step.add({.whole_levels = all.depth[backwards] + 1});
    const Hops next = all.depth[forwards] + all.depth[backwards] + 1;
    if (all.edges[forwards] == 0 || all.edges[backwards] == 0 || next >= step.total_so_far().best)
      return;

    const Way way =
        only.value_or(all.edges[forwards] <= all.edges[backwards] ? forwards : backwards);
    auto& side = step.state().sides[way];
    const View graph = arcs_of(step, way);
    side.depth = all.depth[way] + 1;
    std::size_t count = 0;
    for (const Vertex v : side.frontier) {
      __builtin_prefetch(graph.arcs().targets.data() + graph.arcs().offsets[v]);
      count += graph.degree(v);
    }
    if (count > 0 && !completes_levels(way) &&
        touches(step, side.frontier, graph, step.state().sides[opposite(way)], count))
      return meet(step, next);

    // Each target goes on both lists and counts on one, since no predictor knows which are ghosts.
    auto& ghosts = step.scratch<Buffer<Vertex>>();
    ghosts.resize(count + 1);
    side.reached.resize(count + 1);
    Vertex* last_ghost = ghosts.data();
    Vertex* last_owned = side.reached.data();
    const Vertex first_ghost = step.block().owned;
    for (const Vertex v : side.frontier) {
      for (const Vertex target : graph.neighbours(v)) {
        *last_ghost = *last_owned = target;
        last_ghost += opaque<std::size_t>(target >= first_ghost);
        last_owned += target < first_ghost;
      }
    }
    side.reached.resize(last_owned - side.reached.data());
    ghosts.resize(last_ghost - ghosts.data());
    for (const Vertex v : ghosts) __builtin_prefetch(&step.block().owners[v - first_ghost]);
    for (const Vertex v : ghosts) step.send(v, {side.depth, way});
    side.frontier.clear();
    side.edges = 0;
    step.again();
  }

  void take_in(Step& step) const {
    auto& sides = step.state().sides;
    const Ends& ends = step.query();
    if (ends[forwards] == ends[backwards]) return meet(step, 0);
    if (step.round() == 0 && ends[forwards].block == step.block().index) {
      step.add({.best = guide.known_route(ends)});
    }
    for (const auto& [v, offer] : step.inbox()) {
      auto& side = sides[offer.way];
      side.depth = offer.distance;
      side.reached.push_back(v);
      if (completes_levels(offer.way)) continue;
      if (const Hops* rest = sides[opposite(offer.way)].hops.find(v)) {
        step.count_touched(side.reached.size());
        return meet(step, offer.distance + *rest);
      }
    }
    Fronts share;
    if (const auto& side = sides[backwards]; completes_levels(backwards) && !side.reached.empty()) {
      share.whole_levels = side.depth + 1;
      for (const Vertex v : side.reached) {
        if (const Hops* before = sides[forwards].hops.find(v)) meet(step, *before + side.depth);
      }
    }
    for (const Way way : both_ways) {
      auto& side = sides[way];
      if (!side.reached.empty() && !store_level(step, way)) return meet(step, 0);
      if (side.frontier.empty()) continue;
      share.edges[way] = side.edges;
      share.depth[way] = side.depth;
      step.again();
    }
    step.add(share);
  }

  /// False if the guide has settled the query.
  bool store_level(Step& step, Way way) const {
    auto& side = step.state().sides[way];
    side.hops.reserve(side.hops.size() +
                      std::min<std::size_t>(side.reached.size(), step.block().owned));
    const View graph = arcs_of(step, only.value_or(way));
    for (const Vertex v : side.reached) {
      const Address at{step.block().index, v};
      __builtin_prefetch(&graph.arcs().offsets[v]);
      if (guide.proves(step.query(), at, way)) return false;
      if (!guide.admits(step.query(), at, way)) continue;
      Hops& hops = side.hops[v];
      if (hops != unreached<Hops>) continue;
      hops = side.depth;
      side.frontier.push_back(v);
    }
    side.reached.clear();
    step.count_touched(side.frontier.size());
    if (only == opposite(way)) {
      side.edges = 1;  // This side only waits, and must not look exhausted.
      return true;
    }
    for (const Vertex v : side.frontier) side.edges += graph.degree(v);
    return true;
  }

  void find_route(Step& step) const {
    const Fronts& all = step.total_so_far();
    const auto& to_goal = step.state().sides[backwards].hops;
    step.state().route.template advance<Unit>(step, all.best, [&](Vertex v) {
      const Hops* known = to_goal.find(v);
      const Hops searched = known != nullptr ? *known : all.whole_levels;
      return std::min(searched, guide.known_route({step.address(v), step.query()[backwards]}));
    });
  }
};

}  // namespace blockgraph
