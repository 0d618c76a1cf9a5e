#include "blockgraph/program/query/kind.hpp"

#include <map>
#include <mutex>

#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

struct Registry {
  std::mutex mutex;
  std::map<std::string, QueryKind> kinds;
};

Registry& registry() {
  static Registry instance;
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
  const std::lock_guard lock{registry().mutex};
  const std::string name = kind.name;
  registry().kinds[name] = std::move(kind);
  return {};
}

std::vector<QueryKind> registered_kinds() {
  const std::lock_guard lock{registry().mutex};
  std::vector<QueryKind> all;
  for (const auto& [name, kind] : registry().kinds) all.push_back(kind);
  return all;
}

QueryKind find_kind(const std::string& name, const std::string& place) {
  std::vector<std::string> names;
  for (QueryKind& kind : registered_kinds()) {
    if (kind.name == name) return std::move(kind);
    names.push_back(kind.name);
  }
  throw UsageError{
      located(place, "unknown kind of query " + quote(name) + ". " + suggestion(name, names))};
}

Syntax pair_of_vertices() {
  return {{{"from", "the vertex to start from"}, {"to", "the vertex to get to"}}, {"from", "to"}};
}

}  // namespace blockgraph
