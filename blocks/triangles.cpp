// The number of triangles at each vertex, ignoring direction, loops and parallel edges.
// triangle_count.hpp has the method and its cost.
#include "blocks/triangle_count.hpp"

namespace blockgraph {
namespace {

// Each of a vertex's triangles has a far edge of its own, and edges can be counted in 32 bits.
struct Triangles : TriangleCount<std::uint32_t, false> {
  void report(Report<Value>& out) const {
    out.column("triangles");
    std::uint64_t corners = 0;
    for (const std::uint32_t triangles : out.values()) corners += triangles;
    out.fact("triangles", corners / 3);
  }
};

const auto registered = register_program<Triangles>("triangles", "the triangles at each vertex");

}  // namespace
}  // namespace blockgraph
