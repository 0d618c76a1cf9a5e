// PageRank as LDBC Graphalytics defines it: a fixed number of synchronous iterations from 1/n, with
// the rank of vertices that have no out-edge spread over all. Parallel edges and loops count.
//
// Each vertex pulls its in-neighbours' shares. An iteration is one round, in which each boundary
// vertex publishes one number; under a vertex cut it is two. boost::page_rank cannot serve: it
// would use a block's own degrees.
#include "blockgraph/program.hpp"

namespace blockgraph {
namespace {

struct PageRank : Program<double, double, Buffer<double>, double> {
  static constexpr Needs needs{.in_edges = true, .vertex_cut = true};

  std::uint64_t iterations;
  double damping;
  explicit PageRank(Params& p)
      : iterations(p.integer("iterations", "how many times to update the ranks", 10, {0})),
        damping{p.real("damping", "the chance of following an edge", 0.85, {0, 1})} {}

  void compute(Step& step) const {
    Buffer<double>& shares = step.state();
    if (!receive_items<double>(step, step.reversed(), shares)) return;
    const View graph = step.graph();
    const bool is_last = iteration(step) == iterations;
    // Ranks live on only as shares, so until the last round they stay in memory that is in the
    // cache.
    auto& passing = step.scratch<Buffer<double>>();
    passing.resize(graph.size());
    const std::span<double> ranks = is_last ? step.values() : passing;
    const double vertices = step.vertex_count();
    if (step.round() == 0) {
      shares.resize(graph.size() + 1, 0);
      std::ranges::fill(ranks, 1 / vertices);
    } else {
      const double base = (1 - damping + damping * step.total()) / vertices;
      sum_over_neighbours<double>(step, step.reversed(), shares, ranks,
                                  [&](double sum) { return base + damping * sum; });
    }
    if (is_last) return;

    double dangling = 0;
    for (const Vertex v : graph.owned()) {
      shares[v] = ranks[v] / std::max(graph.whole_degree(v), 1U);
      dangling += graph.whole_degree(v) == 0 ? ranks[v] : 0;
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
