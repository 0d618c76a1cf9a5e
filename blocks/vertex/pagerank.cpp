// PageRank in vertex mode, with the block program's definition. An iteration is a superstep with a
// message on every edge. The aggregator gathers the rank of vertices that have no out-edge.
#include "blockgraph/pregel.hpp"

namespace blockgraph {
namespace {

struct PageRank : VertexProgram<double, double, double> {
  static double combine(double a, double b) { return a + b; }

  std::uint64_t iterations;
  double damping;
  explicit PageRank(Params& p)
      : iterations(p.integer("iterations", "how many times to update the ranks", 10, {0})),
        damping{p.real("damping", "the chance of following an edge", 0.85, {0, 1})} {}

  void compute(auto& vertex, Messages shares) const {
    const double evenly = vertex.superstep() == 0 ? 1 : 1 - damping + damping * vertex.total();
    vertex.value() = evenly / vertex.vertex_count() + damping * (shares.empty() ? 0 : shares[0]);
    if (vertex.superstep() == iterations) return vertex.vote_to_halt();
    if (vertex.degree() == 0) return vertex.add(vertex.value());
    vertex.broadcast(vertex.value() / vertex.degree());
  }

  void report(Report<double>& out) const { out.column("rank"); }
};

const auto registered =
    register_vertex_program<PageRank>("pagerank", "PageRank, for a fixed number of iterations");

}  // namespace
}  // namespace blockgraph
