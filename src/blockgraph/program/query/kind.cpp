#include "blockgraph/program/query/kind.hpp"

#include "blockgraph/support/registry.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

Registry<QueryKind>& kind_registry() {
  static Registry<QueryKind> instance;
  return instance;
}

}  // namespace

Id Question::id(std::size_t word) const {
  if (const auto found = graph_.graph.ids.find(text(word))) return id_at(*found);
  throw BadQuery{BadQuery::Fault::unknown, quote(text(word)) + " is not a vertex of the graph"};
}

double Question::number(std::size_t word) const {
  if (const auto value = parse_real(text(word))) return *value;
  throw BadQuery{BadQuery::Fault::malformed, quote(text(word)) + " is not a number"};
}

Registration register_kind(QueryKind kind) {
  const std::string name = kind.name;
  kind_registry().put(name, std::move(kind));
  return {};
}

std::vector<QueryKind> registered_kinds() { return kind_registry().entries(); }

QueryKind find_kind(const std::string& name, const std::string& place) {
  return kind_registry().require(name, "kind of query", place);
}

Syntax pair_of_vertices() {
  return {{{"from", "the vertex to start from"}, {"to", "the vertex to get to"}}, {"from", "to"}};
}

}  // namespace blockgraph
