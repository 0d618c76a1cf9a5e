#include "blockgraph/graph/graph.hpp"

#include <fmt/core.h>

#include "blockgraph/graph/name_pool.hpp"
#include "blockgraph/support/parallel.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

template <class T, class Index>
Array<T> gathered(const Array<T>& all, std::span<const Index> rows) {
  Buffer<T> kept{rows.size()};
  parallel_each(rows.size(),
                [&](std::size_t i) { kept[i] = all[static_cast<std::size_t>(rows[i])]; });
  return kept;
}

}  // namespace

void follow(WeightFlaw& flaw, std::span<const std::uint32_t> rows) {
  if (flaw.description.empty()) return;
  const auto found = std::ranges::find(rows, flaw.edge);
  flaw.edge = static_cast<std::uint64_t>(found - rows.begin());
  if (found == rows.end()) flaw = {};
}

std::string Graph::describe_edge(std::size_t row) const {
  return fmt::format("edge {} to {}", quote(ids.text(rank(sources[row]))),
                     quote(ids.text(rank(targets[row]))));
}

void Graph::forget_table() {
  forgotten_edges = edge_count();
  mirrors = 0;
  sources = targets = {};
  weights = {};
}

void select_edges(Graph& graph, std::span<const std::uint32_t> rows) {
  const bool shrinks = rows.size() < graph.sources.size();
  graph.sources = gathered(graph.sources, rows);
  graph.targets = gathered(graph.targets, rows);
  if (graph.weighted()) {
    std::visit([&](auto& all) { all = gathered(all, rows); }, graph.weights);
    if (shrinks) graph.weights = narrowed(graph.weights);
  }
  for (auto& attribute : graph.edge_attributes) attribute.codes = gathered(attribute.codes, rows);
  follow(graph.first_missing_weight, rows);
  follow(graph.first_negative_weight, rows);
  graph.mirrors.reset();
}

void select_vertices(Graph& graph, std::span<const std::uint32_t> ranks) {
  Buffer<Id> renumbered{graph.vertex_count(), no_id};
  for (std::size_t i = 0; i < ranks.size(); ++i) renumbered[ranks[i]] = id_at(i);
  const Array<Id> new_ids{std::move(renumbered)};
  graph.sources = gathered<Id, Id>(new_ids, graph.sources);
  graph.targets = gathered<Id, Id>(new_ids, graph.targets);
  graph.ids = graph.ids.subset(ranks);
  for (auto& attribute : graph.vertex_attributes)
    attribute.codes = gathered(attribute.codes, ranks);
}

void choose_weight(Graph& graph, const Attribute& attribute) {
  WeightColumn column;
  for (const std::uint32_t code : attribute.codes) {
    column.push_text(code == absent ? "" : attribute.numeral(code));
  }
  graph.weights = column.finish();
  graph.weight_name = attribute.name;
  graph.first_missing_weight = graph.first_negative_weight = {};
  graph.mirrors.reset();
}

}  // namespace blockgraph
