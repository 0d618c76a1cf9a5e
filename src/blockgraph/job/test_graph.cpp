#include "blockgraph/job/test_graph.hpp"

#include "blockgraph/support/words.hpp"

namespace blockgraph {

BlockGraph cut_as_listed(const TestGraph& graph) {
  GraphBuilder builder{graph.directed ? Direction::directed : Direction::undirected};
  for (const TestEdge& edge : graph.edges) builder.add_edge(edge.source, edge.target, edge.weight);
  for (const auto& block : graph.blocks) {
    for (const Name& name : block) builder.add_vertex(name);
  }
  Graph built = builder.build();

  const auto unlisted = static_cast<BlockIndex>(graph.blocks.size());
  Assignment assignment{std::max(unlisted, 1U), {built.vertex_count(), unlisted}};
  for (BlockIndex block = 0; block < unlisted; ++block) {
    for (const Name& name : graph.blocks[block]) {
      if (std::exchange(assignment.block_of[built.ids.find(name.text).value()], block) !=
          unlisted) {
        throw UsageError{"the test lists vertex " + quote(name.text) + " twice among its blocks"};
      }
    }
  }
  for (std::uint32_t v = 0; v < built.vertex_count() && unlisted > 0; ++v) {
    if (assignment.block_of[v] == unlisted)
      throw UsageError{"the test puts vertex " + quote(built.ids.text(v)) + " in no block"};
  }
  return cut_into_blocks(std::move(built), assignment, "listed");
}

}  // namespace blockgraph
