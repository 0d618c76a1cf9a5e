// Runs `boost::breadth_first_visit` over a block at the speed of its layout.
//
// On sparse graphs a traversal's time goes to two mispredicted branches: "is this the vertex's last
// edge?" and "is the target new?". The padded slots remove the first. To remove the second, every
// vertex is coloured black, so that Boost queues nothing, and the frontier queues targets itself,
// with arithmetic.
#pragma once

#include <array>

#include <boost/graph/breadth_first_search.hpp>

#include "blockgraph/graph/view.hpp"
#include "blockgraph/support/opaque.hpp"

namespace blockgraph {

/// The weight of every edge in a traversal that reads no weights.
struct Unit {};

/// Some arcs of one vertex. A target may repeat, and may be the vertex itself, with no weight.
template <class Weight, std::size_t Count>
struct Fan {
  std::array<std::size_t, Count> targets;
  std::array<Weight, Count> weights;
};

/// How long a queue can grow if each vertex has one turn, with room for the write past its end.
inline std::size_t queue_room(const View& view) {
  return view.size() + num_edges(view) + view.arcs().slots.size() + 1;
}

/// Lowers the targets' labels to `offered`, and writes those that fell from `end` on. Returns the
/// new end. A target that the fan holds twice is written twice.
template <class Label, std::size_t Count>
Vertex* lower_and_queue(const Fan<Unit, Count>& fan, Label* labels, Label offered, Vertex* end) {
  std::array<Label, Count> known;
  for (std::size_t i = 0; i < Count; ++i) known[i] = labels[fan.targets[i]];
  for (std::size_t i = 0; i < Count; ++i) labels[fan.targets[i]] = std::min(known[i], offered);
  for (std::size_t i = 0; i < Count; ++i) {
    *end = static_cast<Vertex>(fan.targets[i]);
    end += offered < opaque(known[i]);
  }
  return end;
}

namespace detail {

struct AlwaysBlack {
  using key_type = Vertex;
  using value_type = boost::default_color_type;
  using reference = value_type;
  using category = boost::read_write_property_map_tag;

  friend value_type get(AlwaysBlack /*map*/, Vertex /*v*/) { return boost::black_color; }
  friend void put(AlwaysBlack /*map*/, Vertex /*v*/, value_type /*colour*/) {}
};

/// Gives an arc's `Weight`: a number, `Unit`, or the `Edge` itself.
template <class Weight>
struct WeightReader {
  const Weight* all = nullptr;

  explicit WeightReader([[maybe_unused]] const Weights& weights) {
    if constexpr (std::is_arithmetic_v<Weight>) all = std::get<Array<Weight>>(weights).data();
  }
  Weight operator()([[maybe_unused]] const Edge& e) const {
    if constexpr (std::is_arithmetic_v<Weight>) {
      return all[e.index];
    } else if constexpr (std::is_same_v<Weight, Edge>) {
      return e;
    } else {
      return {};
    }
  }
};

/// Counts the slots that hold an arc.
template <std::uint32_t Width>
struct SlotTally {
  Lanes<std::int32_t, Width> counts{};

  void add(SlotRow<Width> row, Vertex v) {
    counts -= __builtin_convertvector(row != static_cast<std::uint16_t>(v), decltype(counts));
  }
  std::uint64_t total() const {
    std::uint64_t sum = 0;
    for (std::uint32_t lane = 0; lane < Width; ++lane) sum += counts[lane];
    return sum;
  }
};

template <class Weight, class Frontier>
struct ArcVisitor : boost::bfs_visitor<> {
  Frontier* frontier;
  WeightReader<Weight> weight;

  /// Fetches, in two stages, the arcs of vertices that are a few places down the queue.
  void examine_vertex(Vertex v, const View& graph) const {
    constexpr std::size_t ahead = 6;
    if (const auto queued = frontier->queued(); queued.size() > 2 * ahead) {
      const Adjacency& arcs = graph.arcs();
      __builtin_prefetch(arcs.offsets.data() + queued[2 * ahead]);
      const std::uint32_t first = arcs.offsets[queued[ahead]];
      __builtin_prefetch(arcs.targets.data() + first);
      __builtin_prefetch(arcs.targets.data() + first + 16);
      if constexpr (std::is_arithmetic_v<Weight>) {
        __builtin_prefetch(weight.all + first);
        __builtin_prefetch(weight.all + first + 16);
      }
      if constexpr (requires { frontier->expect(v); }) {
        const std::uint32_t* next = arcs.offsets.data() + queued[1];
        for (const Vertex target : arcs.targets.subspan(next[0], std::min(next[1] - next[0], 64U)))
          frontier->expect(target);
      }
    }
    frontier->enter(v);
  }
  void examine_edge(const Edge& e, const View& /*graph*/) const {
    frontier->reach(Fan<Weight, 1>{{e.target}, {weight(e)}});
  }
};

/// Hands over all of a vertex's slots at once. A frontier that reads every label before it queues
/// any target is faster, since no read then waits to learn where a write has gone.
template <class Weight, class Frontier, std::uint32_t Width>
struct SlotVisitor : boost::bfs_visitor<> {
  using Graph = SlotView<Width>;

  ArcVisitor<Weight, Frontier> by_arcs;
  const View* view;
  const Weight* weights;
  Fan<Weight, Width>* fan;
  SlotTally<Width>* used;

  void examine_vertex(Vertex v, const Graph& graph) const {
    by_arcs.frontier->enter(v);
    used->add(graph.row(v), v);
  }
  void examine_edge(const Edge& e, const Graph& graph) const {
    const std::uint32_t slot = e.index % Width;
    fan->targets[slot] = opaque(std::size_t{e.target});
    if constexpr (std::is_same_v<Weight, Unit>) {
      // The target's own turn is a level away: about as long as memory takes to answer.
      __builtin_prefetch(graph.slots + fan->targets[slot] * Width);
    } else {
      fan->weights[slot] = weights[std::size_t{e.source} * Width + slot];
    }
  }
  void finish_vertex(Vertex v, const Graph& /*graph*/) const {
    if (fan->targets[0] != v) [[likely]]
      return by_arcs.frontier->reach(*fan);
    for (const Edge e : view->edges_from(v)) by_arcs.examine_edge(e, *view);
  }
};

template <class Graph, class Frontier, class Visitor>
void visit_with(const Graph& graph, Frontier& frontier, const Visitor& visitor) {
  const Vertex* no_sources = nullptr;
  boost::breadth_first_visit(graph, no_sources, no_sources, frontier, visitor, AlwaysBlack{});
}

// These are flattened, and given the frontier by value, so that its state stays in registers.

template <class Weight, class Frontier>
[[gnu::flatten, gnu::noinline]] void visit_arcs(const View view, Frontier frontier) {
  const WeightReader<Weight> weight{view.arcs().weights};
  visit_with(view, frontier, ArcVisitor<Weight, Frontier>{{}, &frontier, weight});
}

template <class Weight, std::uint32_t Width, class Frontier>
[[gnu::flatten, gnu::noinline]] void visit_slots(const View& view, Frontier frontier) {
  Fan<Weight, Width> fan{};
  SlotTally<Width> used;
  visit_with(SlotView<Width>{view}, frontier,
             SlotVisitor<Weight, Frontier, Width>{
                 .by_arcs = {{}, &frontier, WeightReader<Weight>{view.arcs().weights}},
                 .view = &view,
                 .weights = WeightReader<Weight>{view.arcs().slot_weights}.all,
                 .fan = &fan,
                 .used = &used});
  view.count_scanned(used.total());
}

}  // namespace detail

/// `frontier` is Boost's queue (`empty`, `top`, `pop`, `push`), shows what is `queued`, and yields
/// only vertices that may have arcs.
/// For each it gets `enter(v)`, and then `reach(fan)` until it has seen every arc. If it has
/// `expect(target)`, that is called a little ahead of `reach`.
template <class Weight, class Frontier>
void visit_frontier(const View& view, Frontier frontier) {
  if constexpr (!std::is_same_v<Weight, Edge>) {
    if (view.arcs().width == 4) return detail::visit_slots<Weight, 4>(view, frontier);
    if (view.arcs().width == 8) return detail::visit_slots<Weight, 8>(view, frontier);
  }
  detail::visit_arcs<Weight>(view, frontier);
}

}  // namespace blockgraph
