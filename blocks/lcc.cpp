// The local clustering coefficient, as LDBC Graphalytics defines it: the share of the ordered pairs
// of a vertex's neighbours, in or out, that an edge joins. It is zero below two neighbours. Loops
// and parallel edges are ignored. triangle_count.hpp has the method and its cost.
#include "blocks/triangle_count.hpp"

namespace blockgraph {
namespace {

double coefficient(const Corner& corner) {
  const double degree = corner.degree;
  return degree < 2 ? 0 : static_cast<double>(corner.triangles) / (degree * (degree - 1));
}

struct Lcc : TriangleCount<true> {
  void report(Report<Corner>& out) const {
    out.column("clustering", coefficient);
    double sum = 0;
    for (const Corner& corner : out.values()) sum += coefficient(corner);
    out.fact("mean", sum / std::max(1.0, static_cast<double>(out.values().size())));
  }
};

const auto registered = register_program<Lcc>("lcc", "the local clustering coefficient");

}  // namespace
}  // namespace blockgraph
