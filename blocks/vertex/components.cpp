// Connected components in vertex mode, ignoring direction. A component is named by its least id.
#include "blockgraph/pregel.hpp"

namespace blockgraph {
namespace {

template <class Total>
struct LeastLabel : VertexProgram<Id, Id, Total> {
  static constexpr Needs needs{.direction = false};
  static constexpr Id initial = no_id;
  static Id combine(Id a, Id b) { return std::min(a, b); }
  void report(Report<Id>& out) const { out.groups("component", "components"); }
};

// The papers' Hash-Min: the least label floods each component, a hop in each superstep. A vertex
// with a lesser neighbour cannot name its component, so it starts no flood of its own.
//
// Where ids follow the map, each vertex is flooded by one label after another. `paced` goes beyond
// the papers: the least id floods alone, and each later phase lets 256 times as many ids begin.
struct HashMin : LeastLabel<Nothing> {
  static constexpr bool order_free = true;

  bool paced;
  explicit HashMin(Params& p) : paced{p.flag("paced", "let the least ids flood first")} {}

  void compute(auto& vertex, Messages messages) const {
    vertex.vote_to_halt();
    Id least = messages.empty() ? no_id : messages[0];
    if (vertex.value() == no_id) {
      if (messages.empty() && !may_begin(vertex)) return;
      least = std::min(least, vertex.id());
    }
    if (least < vertex.value()) vertex.broadcast(vertex.value() = least);
  }

  bool may_begin(auto& vertex) const {
    if (paced && rank(vertex.id()) >= std::uint64_t{1} << (8 * vertex.phase())) {
      vertex.next_phase();
      return false;
    }
    for (const auto& edge : vertex.edges()) {
      if (edge.target < vertex.id()) return false;
    }
    return true;
  }
};

// Pointer jumping, after Shiloach and Vishkin. A label is a pointer: each vertex also asks for its
// label's label, and passes what it learns back to its old one. Supersteps then follow the
// logarithm of the diameter, in each of which every vertex is awake.
struct PointerJumping : LeastLabel<std::uint64_t> {
  Id respond(Id label) const { return label; }

  void compute(auto& vertex, Messages messages) const {
    const Id old = vertex.value();
    if (old != no_id && vertex.total() == 0) return vertex.vote_to_halt();
    Id least = old == no_id ? vertex.id() : vertex.response(old);
    for (const Id label : messages) least = std::min(least, label);
    if (least < old) {
      if (old != no_id) vertex.send(old, least);
      vertex.broadcast(vertex.value() = least);
      vertex.add(1);
    }
    vertex.request(vertex.value());
  }
};

const auto wcc =
    register_vertex_program<HashMin>("wcc", "connected components, ignoring direction");
const auto jump =
    register_vertex_program<PointerJumping>("wcc-jump", "connected components, by pointer jumping");

}  // namespace
}  // namespace blockgraph
