// Removes dead ends, again and again, until only the roads that lie on or between loops are left.
// Each junction that stays counts the places that can be reached only through it, itself included.
#include <blockgraph/pregel.hpp>

using namespace blockgraph;

struct DeadEnds : VertexProgram<std::uint32_t> {
  static constexpr Needs needs{.direction = false, .simple = true};
  static constexpr bool mutates = true;
  static constexpr Value initial = 1;
  static Message combine(Message a, Message b) { return a + b; }

  void compute(auto& vertex, Messages handed_over) const {
    for (const Message places : handed_over) vertex.value() += places;
    vertex.vote_to_halt();
    if (vertex.degree() > 1) return;
    for (const auto& edge : vertex.edges()) {
      vertex.remove_edge(edge.target, vertex.id());
      vertex.send(edge, vertex.value());
    }
    vertex.remove_vertex(vertex.id());
  }

  void report(Report<Value>& out) const {
    out.column("places");
    out.fact("junctions", out.values().size());
  }
};

const auto registered = register_vertex_program<DeadEnds>("dead-ends", "prunes dead ends");
