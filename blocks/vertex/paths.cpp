// bfs and sssp in vertex mode, as in the Pregel paper: a vertex that hears of a shorter route takes
// it, and tells its neighbours. A superstep goes one hop. Results and ties are the block programs'.
//
// With weights, most of those routes are beaten later. `paced` goes beyond the paper: as in
// delta-stepping, a vertex far beyond the nearest active one waits before it tells anyone.
#include "blockgraph/pregel.hpp"
#include "blockgraph/program/parents.hpp"

namespace blockgraph {
namespace {

constexpr double typical_edges_in_window = 4;

bool is_paced(Params& p) { return p.flag("paced", "let the nearest vertices go first"); }

struct Front {
  double nearest = infinity;  ///< Of the vertices that improved or waited.
  double horizon = 0;         ///< Beyond which they waited.
  friend Front operator+(Front a, Front b) {
    return {std::min(a.nearest, b.nearest), std::max(a.horizon, b.horizon)};
  }
};

template <class Distance, bool Parents>
using LabelOf = std::conditional_t<Parents, Route<Distance>, Distance>;

template <class W, class Distance, bool Parents>
struct Paths : VertexProgram<LabelOf<Distance, Parents>, LabelOf<Distance, Parents>, Front> {
  using Label = LabelOf<Distance, Parents>;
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
  double window = 0;  ///< From the nearest vertex to the horizon; zero unless paced.

  explicit Paths(Params& p) : sources{p.vertices("source", "where the paths start")} {
    if (!counts_hops && is_paced(p) && p.graph() != nullptr)

      window = typical_edges_in_window * p.graph()->weight_summary.typical;
  }

  Mail<Label> start() const {
    Label zero{0};
    if constexpr (Parents) zero.link.flat_edges = 0;
    return mail_to(sources, zero);
  }

  void compute(auto& vertex, std::span<Label> messages) const {
    bool has_news = !messages.empty() && messages[0] < vertex.value();
    if (has_news) vertex.value() = messages[0];
    if (!counts_hops && window > 0) {
      const double distance = distance_of(vertex.value());
      const auto [nearest, last_horizon] = vertex.total();
      const double horizon = std::max(last_horizon, window + (nearest < infinity ? nearest : 0));
      has_news |= distance > last_horizon;
      if (has_news) vertex.add({distance, horizon});
      if (distance > horizon) return;
    }
    vertex.vote_to_halt();
    if (!has_news) return;
    Label label = vertex.value();
    if constexpr (Parents) label.link.parent = vertex.id();
    vertex.broadcast(label);
  }

  static double distance_of(Distance distance) { return static_cast<double>(distance); }
  static double distance_of(const Route<Distance>& route) { return distance_of(route.distance); }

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
      // The horizon moves only between supersteps, so hybrid mode would repeat its news for ever.
      if (is_paced(p) && mode == Mode::hybrid)
        throw UsageError{"sssp cannot be paced in hybrid mode. Use --mode vertex."};
      return for_weight_type(p, [&]<class W>() { return make_paths<W, SumOf<W>>(p, mode); });
    });

}  // namespace
}  // namespace blockgraph
