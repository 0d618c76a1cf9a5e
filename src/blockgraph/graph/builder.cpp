#include "blockgraph/graph/builder.hpp"

#include <cmath>

#include "blockgraph/graph/as_ids.hpp"
#include "blockgraph/support/error.hpp"

namespace blockgraph {
namespace {

void check(const Name& name) {
  if (name.text.empty()) throw InputError{"a vertex's name is empty. Give every vertex a name."};
}

Buffer<std::uint32_t> ranks_in(NameColumn& column) {
  Buffer<std::uint32_t> ranks;
  ranks.append(column.handles());
  return ranks;
}

}  // namespace

GraphBuilder& GraphBuilder::add_vertex(const Name& name) {
  check(name);
  vertices_.push(name.text);
  return *this;
}

GraphBuilder& GraphBuilder::add_edge(const Name& source, const Name& target) {
  check(source);
  check(target);
  if (sources_.size() == most_elements) throw InputError{"a graph can have at most 2^31 - 2 edges"};
  sources_.push(source.text);
  targets_.push(target.text);
  return *this;
}

GraphBuilder& GraphBuilder::add_edge(const Name& source, const Name& target, double weight) {
  add_edge(source, target);
  weights_.pad(sources_.size() - 1);
  weights_.push_real(std::isfinite(weight) ? weight : WeightColumn::missing);
  return *this;
}

Graph GraphBuilder::build() {
  NamePool pool;
  for (NameColumn* column : {&sources_, &targets_, &vertices_}) pool.resolve(*column);
  Graph graph{.ids = pool.finish({sources_.handles(), targets_.handles(), vertices_.handles()}),
              .sources = as_ids(ranks_in(sources_)),
              .targets = as_ids(ranks_in(targets_)),
              .direction = direction_,
              .origin = {.name = "the graph", .direction_reason = "it was built so"}};
  if (weights_.size() > 0) {
    weights_.pad(sources_.size());
    graph.weights = weights_.finish();
    graph.weight_name = "weight";
  }
  *this = GraphBuilder{direction_};
  return graph;
}

}  // namespace blockgraph
