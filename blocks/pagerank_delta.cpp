// PageRank to a tolerance, in Giraph++'s accumulative form. The ranks' errors add up to at most the
// tolerance, against the ranks that `pagerank` tends to.
//
// A vertex adds its pending change to its rank and passes it on at once, so a block can make
// several sweeps between exchanges, and needs fewer rounds than `pagerank` needs iterations. The
// paper's changes fade only by the damping factor. Here their mean is taken out every round, which
// merely rescales the answer, and lets them cancel as they do in power iteration.
#include "blockgraph/program.hpp"

namespace blockgraph {
namespace {

struct Sums {
  double ranks = 0;
  double changes = 0;
  double sizes = 0;  ///< Of the changes.

  friend Sums operator+(Sums a, Sums b) {
    return {a.ranks + b.ranks, a.changes + b.changes, a.sizes + b.sizes};
  }
};

struct PageRankDelta : Program<double, double, Buffer<double>, Sums> {
  static double combine(double a, double b) { return a + b; }
  static constexpr int most_sweeps = 4;

  double tolerance;
  double damping;
  explicit PageRankDelta(Params& p)
      : tolerance{
            p.real("tolerance", "the most that the ranks' errors add up to", 1e-8, {1e-13, 1})},
        damping{p.real("damping", "the chance of following an edge", 0.85, {0, 0.999})} {}

  void compute(Step& step) const {
    const View graph = step.graph();
    const auto ranks = step.values();
    const Sums last = step.total();
    if (step.round() > 0 && 2 * last.sizes <= tolerance * (1 - damping) * last.ranks) {
      for (double& rank : ranks) rank /= last.ranks;
      return;
    }

    Buffer<double>& changes = step.state();
    changes.resize(graph.size(), 0);
    for (const auto [v, change] : step.inbox()) changes[v] += change;
    const auto pass_on = [&](Vertex v, double change) {
      ranks[v] += change;
      const double share = damping * change / std::max(graph.degree(v), 1U);
      for (const Vertex neighbour : graph.neighbours(v)) changes[neighbour] += share;
    };
    if (step.round() == 0) {
      for (const Vertex v : graph.owned()) {
        changes[v] -= damping;
        pass_on(v, 1);
      }
    } else {
      // More sweeps pay only while most of what a vertex passes on stays in the block.
      const int sweeps =
          std::clamp<int>(step.block().owned / (4 * step.block().boundary + 1), 1, most_sweeps);
      for (const Vertex v : graph.owned()) changes[v] -= last.changes / step.vertex_count();
      for (int sweep = 0; sweep < sweeps; ++sweep) {
        for (const Vertex v : graph.owned()) pass_on(v, std::exchange(changes[v], 0));
      }
    }

    Sums sums;
    for (Vertex v = 0; v < graph.size(); ++v)
      sums = sums + Sums{ranks[v], changes[v], std::abs(changes[v])};
    for (const Vertex ghost : graph.ghosts()) {
      if (changes[ghost] != 0) step.send(ghost, std::exchange(changes[ghost], 0));
    }
    step.add(sums);
    step.again();
  }

  void report(Report<double>& out) const {
    out.column("rank");
    out.tolerance(tolerance);
  }
};

const auto registered =
    register_program<PageRankDelta>("pagerank-delta", "PageRank, to a tolerance, in fewer rounds");

}  // namespace
}  // namespace blockgraph
