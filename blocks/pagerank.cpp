// PageRank as LDBC Graphalytics defines it: a fixed number of synchronous iterations from 1/n, with
// the rank of vertices that have no out-edge spread over all. Parallel edges and loops count.
//
// Each vertex pulls its in-neighbours' shares. An iteration is one round, in which each boundary
// vertex publishes one number. boost::page_rank cannot serve: it would use a block's own degrees.
#include "blockgraph/program.hpp"

namespace blockgraph {
namespace {

struct PageRank : Program<double, double, Buffer<double>, double> {
  static constexpr Needs needs{.in_edges = true};

  std::uint64_t iterations;
  double damping;
  explicit PageRank(Params& p)
      : iterations(p.integer("iterations", "how many times to update the ranks", 10, {0})),
        damping{p.real("damping", "the chance of following an edge", 0.85, {0, 1})} {}

  void compute(Step& step) const {
    const View graph = step.graph();
    // Ranks live on only as shares, so until the last round they stay in memory that is in the
    // cache.
    auto& passing = step.scratch<Buffer<double>>();
    passing.resize(graph.size());
    const std::span<double> ranks = step.round() == iterations ? step.values() : passing;
    const double vertices = step.vertex_count();
    Buffer<double>& shares = step.state();
    if (step.round() == 0) {
      shares.resize(graph.size() + 1, 0);
      std::ranges::fill(ranks, 1 / vertices);
    } else {
      for (const auto [ghost, share] : step.inbox()) shares[ghost] = share;
      const double base = (1 - damping + damping * step.total()) / vertices;
      sum_over_neighbours<double>(step.reversed(), shares,
                                  [&](Vertex v, double sum) { ranks[v] = base + damping * sum; });
    }
    if (step.round() == iterations) return;

    double dangling = 0;
    for (const Vertex v : graph.owned()) {
      shares[v] = ranks[v] / std::max(graph.degree(v), 1U);
      dangling += graph.degree(v) == 0 ? ranks[v] : 0;
    }
    for (const Vertex v : graph.boundary()) step.publish(v, shares[v]);
    step.add(dangling);
    step.again();
  }

  void report(Report<double>& out) const { out.column("rank"); }
};

const auto registered =
    register_program<PageRank>("pagerank", "PageRank, for a fixed number of iterations");

}  // namespace
}  // namespace blockgraph
