// The number of triangles at each vertex, ignoring direction, loops and parallel edges.
// triangle_count.hpp has the method and its cost.
#include "blocks/triangle_count.hpp"

namespace blockgraph {
namespace {

struct Triangles : TriangleCount<std::uint64_t, false> {
  void report(Report<Value>& out) const {
    out.column("triangles");
    std::uint64_t corners = 0;
    for (const std::uint64_t triangles : out.values()) corners += triangles;
    out.fact("triangles", corners / 3);
  }
};

const auto registered = register_program<Triangles>("triangles", "the triangles at each vertex");

}  // namespace
}  // namespace blockgraph
