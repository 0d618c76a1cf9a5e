// The nearest depot to each vertex, and how far it is. Ties go to the depot with the least id.
// It shows a struct as the value, a result of two columns, and a parameter.
#include <queue>

#include <blockgraph/program.hpp>

using namespace blockgraph;

namespace {

struct Supply {
  double distance = unreached<double>;
  Id depot = no_id;  // In the mail that starts the run, this stands for the vertex itself.

  friend auto operator<=>(const Supply&, const Supply&) = default;
};

struct Nearest : Program<Supply> {
  static constexpr Needs needs{.weights = true};
  static constexpr bool order_free = true;
  static Supply combine(Supply a, Supply b) { return std::min(a, b); }
  static double key(Supply supply) { return supply.distance; }

  std::vector<Address> depots;
  explicit Nearest(Params& p) : depots{p.vertices("depots", "where deliveries start")} {}
  Mail<Supply> start() const { return mail_to(depots, Supply{0}); }

  void compute(Step& step) const {
    const View graph = step.graph();
    const auto best = step.values();
    using Entry = std::pair<Supply, Vertex>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    const auto offer = [&](Vertex v, Supply supply) {
      if (supply < best[v]) queue.emplace(best[v] = supply, v);
    };
    for (const auto& [v, supply] : step.inbox()) {
      offer(v, supply.depot == no_id ? Supply{0, step.id(v)} : supply);
    }
    while (!queue.empty()) {
      const auto [supply, v] = queue.top();
      queue.pop();
      if (supply != best[v]) continue;
      if (graph.is_ghost(v)) step.send(v, supply);
      for (const Edge e : graph.edges_from(v))
        offer(e.target, {supply.distance + graph.weight(e), supply.depot});
    }
  }

  void report(Report<Supply>& out) const {
    out.column("depot", &Supply::depot);
    out.distances("distance", &Supply::distance);
  }
};

const auto registered = register_program<Nearest>("nearest", "the nearest depot to each vertex");

}  // namespace
