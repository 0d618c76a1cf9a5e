// Personalised PageRank: where a walk spends its time if it keeps returning to the sources, as it
// also does from a vertex with no out-edge. The scores' errors add up to at most the tolerance.
//
// Power iteration, a round each. Scores are fixed-point integers, so they are identical on any
// partition, and equal vertices tie exactly; `top` then breaks ties by the least id. A block sleeps
// until the walk reaches it.
#include "blockgraph/program.hpp"

namespace blockgraph {
namespace {

using Mass = std::uint64_t;
constexpr double whole = 0x1p62;

struct Masses {
  Mass moved = 0;
  Mass dangling = 0;

  friend Masses operator+(Masses a, Masses b) {
    return {a.moved + b.moved, a.dangling + b.dangling};
  }
};

struct Ppr : Program<Mass, Mass, Buffer<Mass>, Masses> {
  static constexpr Needs needs{.in_edges = true, .sums = true};

  std::vector<Address> sources;
  std::size_t top;
  double tolerance;
  double damping;
  explicit Ppr(Params& p)
      : sources{p.vertices("source", "where the walk starts again")},
        top(p.integer("top", "write only this many vertices, best first; 0 writes all", 0, {0})),
        tolerance{
            p.real("tolerance", "the most that the scores' errors add up to", 1e-7, {1e-9, 1})},
        damping{p.real("damping", "the chance of following an edge", 0.85, {0, 0.999})} {}

  static Mass part(double mass) { return static_cast<Mass>(static_cast<std::int64_t>(mass)); }
  static double size(Mass mass) { return static_cast<double>(static_cast<std::int64_t>(mass)); }
  Mass each_source(double mass) const { return part(mass / static_cast<double>(sources.size())); }
  Mail<Mass> start() const { return mail_to(sources, Mass{0}); }

  void compute(Step& step) const {
    // Either bound is enough; the second also ends a run in which rounding never settles.
    const double error = std::min(size(step.total().moved) / whole * damping / (1 - damping),
                                  2 * std::pow(damping, static_cast<double>(step.round()) - 1));
    if (step.round() > 1 && error <= tolerance / 2) return;

    const View graph = step.graph();
    Buffer<Mass>& shares = step.state();
    shares.resize(graph.size() + 1, 0);
    for (const auto [v, share] : step.inbox()) shares[v] = share;
    auto& next = step.scratch<Buffer<Mass>>();
    next.resize(graph.size());
    sum_over_neighbours<Mass>(step, step.reversed(), shares,
                              [&](Vertex v, Mass sum) { next[v] = sum; });
    const double restart =
        step.round() == 0 ? whole : (1 - damping) * whole + damping * size(step.total().dangling);
    for (const Address source : sources) {
      if (source.block == step.block().index) next[source.vertex] += each_source(restart);
    }

    Masses sums;
    for (const Vertex v : graph.owned()) {
      const Mass before = std::exchange(step.values()[v], next[v]);
      sums = sums + Masses{std::max(before, next[v]) - std::min(before, next[v]),
                           graph.degree(v) == 0 ? next[v] : 0};
      const Mass share = part(damping * size(next[v]) / std::max(graph.degree(v), 1U));
      if (std::exchange(shares[v], share) != share) step.publish(v, share);
    }
    step.add(sums);
    step.again();
  }

  void report(Report<Mass>& out) const {
    out.column("score", [](Mass mass) { return size(mass) / whole; });
    out.tolerance(tolerance);
    if (top > 0) out.keep_top(top);
  }
};

const auto registered = register_program<Ppr>("ppr", "personalised PageRank, for recommendation");

}  // namespace
}  // namespace blockgraph
