// bfs and sssp in vertex mode, as in the Pregel paper: a vertex that hears of a shorter route takes
// it, and tells its neighbours. A superstep goes one hop. Results and ties are the block programs'.
#include "blockgraph/pregel.hpp"
#include "blockgraph/program/parents.hpp"

namespace blockgraph {
namespace {

template <class W, class Distance, bool Parents>
struct Paths : VertexProgram<std::conditional_t<Parents, Route<Distance>, Distance>> {
  using Label = typename Paths::Value;
  using Weight = W;
  static constexpr bool counts_hops = std::is_same_v<Weight, Unit>;
  static constexpr Needs needs{.weights = !counts_hops};
  static constexpr Label initial{unreached<Distance>};
  static constexpr bool order_free = true;
  static Label combine(Label a, Label b) { return std::min(a, b); }

  static Distance relay(Distance distance, [[maybe_unused]] Weight weight) {
    if constexpr (counts_hops) {
      return distance + 1;
    } else {
      return distance + weight;
    }
  }
  static Route<Distance> relay(const Route<Distance>& route, Weight weight) {
    const Distance distance = relay(route.distance, weight);
    const auto [flat_edges, parent] = route.link;
    return {distance, {distance == route.distance ? flat_edges + 1 : 0, parent}};
  }

  std::vector<Address> sources;
  explicit Paths(Params& p) : sources{p.vertices("source", "where the paths start")} {}
  Mail<Label> start() const {
    Label zero{0};
    if constexpr (Parents) zero.link.flat_edges = 0;
    return mail_to(sources, zero);
  }

  void compute(auto& vertex, std::span<Label> messages) const {
    vertex.vote_to_halt();
    Label best = messages[0];
    if (!(best < vertex.value())) return;
    vertex.value() = best;
    if constexpr (Parents) best.link.parent = vertex.id();
    vertex.broadcast(best);
  }

  void report(Report<Label>& out) const {
    const auto describe = [&](auto of) {
      counts_hops ? out.hops("hops", of) : out.distances("distance", of);
    };
    if constexpr (Parents) {
      describe(&Label::distance);
      out.column("parent", [](const Label& route) { return route.link.parent; });
    } else {
      describe(std::identity{});
    }
  }
};

template <class Weight, class Distance>
std::unique_ptr<AnyProgram> make_paths(Params& p, Mode mode) {
  return p.flag("parents", "also give each vertex's parent on a shortest path")
             ? make_vertex_program<Paths<Weight, Distance, true>>(p, mode)
             : make_vertex_program<Paths<Weight, Distance, false>>(p, mode);
}

const auto bfs = register_vertex_program("bfs", "hops from a source to each vertex",
                                         make_paths<Unit, std::uint32_t>);

const auto sssp = register_vertex_program(
    "sssp", "weighted distance from a source to each vertex", [](Params& p, Mode mode) {
      return for_weight_type(p, [&]<class W>() { return make_paths<W, SumOf<W>>(p, mode); });
    });

}  // namespace
}  // namespace blockgraph
