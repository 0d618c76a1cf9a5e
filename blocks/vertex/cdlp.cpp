// Label propagation in vertex mode, with the block program's definition. An iteration is a
// superstep with a message on every edge; votes cannot be combined.
#include "blockgraph/pregel.hpp"

namespace blockgraph {
namespace {

struct Cdlp : VertexProgram<Id> {
  static constexpr Needs needs{.simple = true};

  std::uint64_t iterations;
  explicit Cdlp(Params& p)
      : iterations(p.integer("iterations", "how many times to update the labels", 10, {0})) {}

  void compute(auto& vertex, Messages votes) const {
    if (vertex.superstep() == 0) vertex.value() = vertex.id();
    std::ranges::sort(votes);
    // A label leads once it stands `most` places after itself.
    for (std::size_t i = 0, most = 0; i < votes.size(); ++i) {
      if (votes[i] != votes[i - most]) continue;
      vertex.value() = votes[i];
      ++most;
    }
    vertex.vote_to_halt();
    if (vertex.superstep() == iterations) return;
    vertex.broadcast(vertex.value());
    if (!vertex.directed()) return;
    for (const auto& edge : vertex.edges()) {
      if (edge.both_ways) vertex.send(edge, vertex.value());
    }
  }

  void report(Report<Id>& out) const { out.groups("community", "communities"); }
};

const auto registered = register_vertex_program<Cdlp>("cdlp", "communities, by label propagation");

}  // namespace
}  // namespace blockgraph
