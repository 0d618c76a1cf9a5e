// The local clustering coefficient, as LDBC Graphalytics defines it: the share of the ordered pairs
// of a vertex's neighbours, in or out, that an edge joins. It is zero below two neighbours. Loops
// and parallel edges are ignored. triangle_count.hpp has the method and its cost.
#include "blocks/triangle_count.hpp"

namespace blockgraph {
namespace {

// A vertex's value counts its joined pairs until the run finishes.
struct Lcc : TriangleCount<double, true> {
  void finish(Step& step) const {
    const View graph = step.simple();
    for (const Vertex v : graph.owned()) {
      const double degree = graph.degree(v);
      step.values()[v] /= std::max(1.0, degree * (degree - 1));
    }
  }

  void report(Report<double>& out) const {
    out.column("clustering");
    double sum = 0;
    for (const double coefficient : out.values()) sum += coefficient;
    out.fact("mean", sum / std::max(1.0, static_cast<double>(out.values().size())));
  }
};

const auto registered = register_program<Lcc>("lcc", "the local clustering coefficient");

}  // namespace
}  // namespace blockgraph
