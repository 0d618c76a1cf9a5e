// Adds each vertex's parent to a search program such as bfs or sssp.
//
// The parent is the least id among the nearer vertices that lie just before it on a shortest path.
// A vertex that only edges of zero length reach takes the fewest such edges first, so that parents
// never form a cycle. They are chosen in a second phase, once distances are final.
#pragma once

#include "blockgraph/program/program.hpp"
#include "blockgraph/program/search.hpp"

namespace blockgraph {

/// How a vertex is reached. The least link is the best.
struct ParentLink {
  std::uint32_t flat_edges = UINT32_MAX;
  Id parent = no_id;

  friend auto operator<=>(const ParentLink&, const ParentLink&) = default;
};

template <class Distance>
struct Route {
  Distance distance = unreached<Distance>;
  ParentLink link;

  friend auto operator<=>(const Route&, const Route&) = default;
};

/// `Base` has `sources`, an `EdgeWeight` type, `extend(distance, weight)` and `describe`.
template <class Base, class Distance = Base::Value>
struct WithParents : Program<Route<Distance>, Route<Distance>, std::vector<Distance>> {
  using Step = typename WithParents::Step;
  using Weight = Base::EdgeWeight;
  static constexpr Needs needs = Base::needs;
  static constexpr bool order_free = true;
  static Route<Distance> combine(Route<Distance> a, Route<Distance> b) { return std::min(a, b); }
  static double key(const Route<Distance>& route) {
    return route.link == ParentLink{} ? static_cast<double>(route.distance) : no_key;
  }

  Base base;
  explicit WithParents(Params& params) : base{params} {}
  Mail<Route<Distance>> start() const { return mail_to(base.sources, Route<Distance>{0, {}}); }

  void compute(Step& step) const {
    step.state().resize(step.block().size(), unreached<Distance>);
    if (step.phase() > 0) return link(step);
    Search<Distance> search{step, step.state()};
    for (const auto& [v, route] : step.inbox()) search.offer(v, route.distance);
    for (const Vertex v : search.template run<Weight>(Base::extend)) {
      share(step, v, {step.state()[v], {}});
    }
    step.next_phase();
  }

  void link(Step& step) const {
    const View graph = step.graph();
    const auto routes = step.values();
    const detail::WeightReader<Weight> weight_of{graph.arcs().weights};
    std::vector<Vertex> changed;
    const auto offer = [&](Vertex v, const Route<Distance>& route) {
      if (route.distance != routes[v].distance || !(route.link < routes[v].link)) return;
      const bool is_nearer = route.link.flat_edges < routes[v].link.flat_edges;
      if (is_nearer && v < step.block().with_arcs()) changed.push_back(v);
      routes[v].link = route.link;
      if (graph.is_ghost(v) || (is_nearer && needs.weights && step.block().vertex_cut))
        share(step, v, route);
    };
    const auto offer_from = [&](Vertex u, bool flat) {
      const ParentLink link{flat ? routes[u].link.flat_edges + 1 : 0, step.id(u)};
      for (const Edge e : graph.edges_from(u)) {
        const Distance distance = Base::extend(routes[u].distance, weight_of(e));
        if ((distance == routes[u].distance) == flat) offer(e.target, {distance, link});
      }
    };
    if (step.phase_begins()) {
      for (Vertex v = 0; v < graph.size(); ++v) routes[v].distance = step.state()[v];
      for (const Address source : base.sources) {
        if (source.block == step.block().index) offer(source.vertex, {0, {0, no_id}});
      }
      for (const Vertex u : graph.with_arcs()) {
        if (routes[u].distance != unreached<Distance>) offer_from(u, false);
      }
    }
    for (const auto& [v, route] : step.inbox()) offer(v, route);
    for (std::size_t i = 0; needs.weights && i < changed.size(); ++i) offer_from(changed[i], true);
  }

  void report(Report<Route<Distance>>& out) const {
    Base::describe(out, &Route<Distance>::distance);
    out.column("parent", [](const Route<Distance>& route) { return route.link.parent; });
  }
};

/// Whether the graph's weights are 32-bit integers, and so is any sum of them along a path.
inline bool has_short_paths(const Params& params) {
  const BlockGraph* graph = params.graph();
  if (graph == nullptr || graph->graph.weights.index() != 0) return false;
  const WeightSummary& weights = graph->weight_summary;
  const double longest = std::min(weights.total, weights.greatest * graph->graph.vertex_count());
  return longest + weights.greatest < UINT32_MAX;
}

/// Makes the search, with parents if the `parents` flag is set.
template <class Base>
std::unique_ptr<AnyProgram> make_search(Params& params) {
  return params.flag("parents", "also give each vertex's parent on a shortest path")
             ? make_program<WithParents<Base>>(params)
             : make_program<Base>(params);
}

template <template <class...> class Base>
std::unique_ptr<AnyProgram> make_search(Params& params) {
  return for_weight_type(params, [&]<class Weight>() { return make_search<Base<Weight>>(params); });
}

}  // namespace blockgraph
