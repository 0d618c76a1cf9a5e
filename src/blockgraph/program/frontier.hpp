// Runs `boost::breadth_first_visit` over a block at the speed of its layout.
//
// On sparse graphs a traversal's time goes to two mispredicted branches: "is this the vertex's last
// edge?" and "is the target new?". The padded slots remove the first. To remove the second, every
// vertex is coloured black, so that Boost queues nothing, and the frontier queues targets itself,
// with arithmetic.
#pragma once

#include <boost/graph/breadth_first_search.hpp>

#include "blockgraph/graph/view.hpp"
#include "blockgraph/support/opaque.hpp"

namespace blockgraph {

/// The weight of every edge in a traversal that reads no weights.
struct Unit {};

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

template <class Weight, class Frontier>
struct FrontierVisitor : boost::bfs_visitor<> {
  Frontier* frontier;
  const View* view;
  WeightReader<Weight> weight;
  WeightReader<Weight> slot_weight;
  std::uint64_t* slots_used;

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
  template <std::uint32_t Width>
  void examine_vertex(Vertex v, const SlotView<Width>& /*graph*/) const {
    frontier->enter(v);
  }
  void examine_edge(const Edge& e, const View& /*graph*/) const {
    frontier->reach(e.target, weight(e));
  }
  template <std::uint32_t Width>
  void examine_edge(const Edge& e, const SlotView<Width>& graph) const {
    // The target's own turn is a wave away: about as long as memory takes to answer.
    __builtin_prefetch(graph.slots + std::size_t{e.target} * Width);
    if constexpr (std::is_arithmetic_v<Weight>)
      __builtin_prefetch(slot_weight.all + std::size_t{e.target} * Width);
    *slots_used += e.target != e.source ? 1 : 0;
    frontier->reach(e.target, slot_weight(e));
  }
  void finish_vertex(Vertex /*v*/, const View& /*graph*/) const {}
  template <std::uint32_t Width>
  void finish_vertex(Vertex v, const SlotView<Width>& graph) const {
    if (graph.spills(v)) [[unlikely]] {
      for (const Edge e : view->edges_from(v)) examine_edge(e, *view);
    }
  }
};

// Flattened, and given the frontier by value, so that all of its state stays in registers.
template <class Weight, class Graph, class Frontier>
[[gnu::flatten, gnu::noinline]] void visit_on(const Graph graph, const View& view,
                                              Frontier frontier) {
  std::uint64_t slots_used = 0;
  const Adjacency& arcs = view.arcs();
  const FrontierVisitor<Weight, Frontier> visitor{
      {},
      &frontier,
      &view,
      WeightReader<Weight>{arcs.weights},
      WeightReader<Weight>{arcs.width == 0 ? arcs.weights : arcs.slot_weights},
      &slots_used};
  const Vertex* no_sources = nullptr;
  boost::breadth_first_visit(graph, no_sources, no_sources, frontier, visitor, AlwaysBlack{});
  view.count_scanned(slots_used);
}

}  // namespace detail

/// `frontier` is Boost's queue (`empty`, `top`, `pop`, `push`), shows what is `queued`, and yields
/// only vertices that may have arcs.
/// For each it gets `enter(v)`, then `reach(target, weight)` for each arc. It may also be given
/// `reach(v, 0)` for the vertex itself, which must change nothing. If it has `expect(target)`, that
/// is called a little ahead of `reach`.
template <class Weight, class Frontier>
void visit_frontier(const View& view, Frontier frontier) {
  if constexpr (!std::is_same_v<Weight, Edge>) {
    if (view.arcs().width == 4) return detail::visit_on<Weight>(SlotView<4>{view}, view, frontier);
    if (view.arcs().width == 8) return detail::visit_on<Weight>(SlotView<8>{view}, view, frontier);
  }
  detail::visit_on<Weight>(view, view, frontier);
}

}  // namespace blockgraph
