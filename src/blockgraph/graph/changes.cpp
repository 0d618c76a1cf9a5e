#include "blockgraph/graph/changes.hpp"

#include "blockgraph/graph/merge.hpp"
#include "blockgraph/graph/name_pool.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/parallel.hpp"

namespace blockgraph {

AssignedGraph with_changes(const BlockGraph& base, const Changes& changes) {
  const Graph& table = base.table_with_attributes();
  Merged merged = merge(table, changes.removed_rows, changes.removed_vertices, changes.added);
  const Graph& graph = merged.graph;
  if (!changes.removed_vertices.empty() && (std::ranges::contains(graph.sources, no_id) ||
                                            std::ranges::contains(graph.targets, no_id))) {
    throw InputError{
        "the store " + table.origin.name +
        " is damaged: it has an edge of a removed vertex. Rebuild it with `blockgraph partition`."};
  }
  const Assignment old = base.assignment();
  Assignment assignment{old.blocks, Buffer<BlockIndex>{graph.vertex_count()}};
  parallel_each(table.vertex_count(), [&](std::size_t v) {
    if (merged.first_ranks[v] != absent)
      assignment.block_of[merged.first_ranks[v]] = old.block_of[v];
  });
  for (std::size_t v = 0; v < changes.block_of.size(); ++v)
    assignment.block_of[merged.second_ranks[v]] = changes.block_of[v];
  if (base.vertex_cut) {
    auto& block_of_edge = assignment.block_of_edge.emplace(graph.edge_count());
    const std::size_t old_rows = table.sources.size();
    parallel_each(block_of_edge.size(), [&](std::size_t i) {
      const std::size_t row = merged.rows[i];
      block_of_edge[i] =
          row < old_rows ? base.block_of_edge[row] : changes.block_of_edge[row - old_rows];
    });
  }
  return {std::move(merged.graph), std::move(assignment)};
}

BlockGraph cut_like(const BlockGraph& base, AssignedGraph changed) {
  BlockGraph cut = cut_into_blocks(std::move(changed.graph), changed.assignment, base.method);
  cut.seed = base.seed;
  cut.history = base.history;
  return cut;
}

}  // namespace blockgraph
