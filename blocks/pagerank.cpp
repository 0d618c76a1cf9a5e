// PageRank as LDBC Graphalytics defines it: a fixed number of synchronous iterations from 1/n, with
// the rank of vertices that have no out-edge spread over all. Parallel edges and loops count.
//
// Each vertex pulls its in-neighbours' shares. An iteration is one round, in which each boundary
// vertex publishes one number; under a vertex cut it is two. boost::page_rank cannot serve: it
// would use a block's own degrees.
#include "blockgraph/program.hpp"

namespace blockgraph {
namespace {

// Until the last iteration, a vertex's value is the share of its rank that each out-edge carries.
struct PageRank : Program<double, double, Nothing, double> {
  static constexpr Needs needs{.in_edges = true, .vertex_cut = true, .sums = true};

  std::uint64_t iterations;
  double damping;
  explicit PageRank(Params& p)
      : iterations(p.integer("iterations", "how many times to update the ranks", 10, {0})),
        damping{p.real("damping", "the chance of following an edge", 0.85, {0, 1})} {}

  void compute(Step& step) const {
    if (!receive_values(step, step.reversed())) return;
    const auto values = step.values();
    const double vertices = step.vertex_count();
    if (step.round() == 0) {
      std::ranges::fill(values, 1 / vertices);
    } else {
      const double base = (1 - damping + damping * step.total()) / vertices;
      sum_values_of_neighbours(step, step.reversed(), [=, damping = damping](Vertex v, double sum) {
        values[v] = base + damping * sum;
      });
    }
    if (iteration(step) == iterations) return;
    step.add(divide_by_degrees(step.graph(), values));
    publish_all<double>(step, values);
    step.again();
  }

  void report(Report<double>& out) const { out.column("rank"); }
};

const auto registered =
    register_program<PageRank>("pagerank", "PageRank, for a fixed number of iterations");

}  // namespace
}  // namespace blockgraph
