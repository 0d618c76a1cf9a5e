#include "blocks/queries/boundary_plan.hpp"

#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

/// An entry of a clique costs this many times less to follow than an edge or a vertex does.
constexpr double clique_discount = 16;

}  // namespace

BoundaryPlan::BoundaryPlan(const BlockGraph& graph, double entry_bytes, double budget)
    : rows(graph.blocks.size()) {
  const double ways = graph.graph.directed() ? 2 : 1;
  const auto boundary = static_cast<double>(graph.quality.boundary_vertices);
  const double size_per_vertex = 1 + 2 * static_cast<double>(graph.graph.edge_count()) / ways /
                                         std::max(1U, graph.graph.vertex_count());
  const auto clique = [](const Block& block) {
    return double{1} * block.boundary * block.boundary;
  };

  double all_rows = 0;
  double all_cliques = 0;
  for (const Block& block : graph.blocks) {
    all_rows += ways * block.owned * static_cast<double>(block.boundary + landmarks_per_block);
    all_cliques += clique(block);
  }
  has_table = boundary > 0 && (all_rows + boundary * boundary) * entry_bytes <= budget &&
              all_cliques <= clique_discount * size_per_vertex * graph.graph.vertex_count();
  if (has_table) work = boundary * all_cliques / (2 * clique_discount);

  for (const Block& block : graph.blocks) {
    const double bytes = ways * clique(block) * entry_bytes;
    const bool pays = block.boundary > 0 && block.boundary < block.owned &&
                      clique(block) <= clique_discount * size_per_vertex * block.owned;
    if (!has_table && (!pays || bytes > budget)) continue;
    rows[block.index] = has_table ? block.owned : block.boundary;
    budget -= bytes;
    work += ways * block.owned *
            static_cast<double>(block.boundary + (has_table ? landmarks_per_block : 0));
    ++cliques;
  }
}

std::string BoundaryPlan::signature() const {
  if (has_table) return "table";
  std::string marks;
  for (const Vertex count : rows) marks += count > 0 ? '1' : '0';
  return marks;
}

std::string BoundaryPlan::describe() const {
  if (has_table) return "a table of the whole boundary";
  return "shortcuts across " + with_commas(cliques) + " of " + counted(rows.size(), "block");
}

}  // namespace blockgraph
