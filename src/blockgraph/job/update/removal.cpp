#include "blockgraph/job/update/removal.hpp"

#include <cmath>
#include <map>

#include <fmt/core.h>

#include "blockgraph/graph/repeats.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

using Row = std::uint32_t;

bool same_weight(const Graph& a, Row i, const Graph& b, Row j) {
  if (!a.weighted() || !b.weighted()) return true;
  return std::visit(
      [&](const auto& x, const auto& y) {
        return x[i] == y[j] || (std::isnan(x[i]) && std::isnan(y[j]));
      },
      a.weights, b.weights);
}

class Matching {
 public:
  Matching(const Graph& graph, const Graph& wanted, bool both_ways)
      : graph_{graph}, wanted_{wanted}, both_ways_{both_ways}, taken_(graph.sources.size()) {
    for (Row row = 0; row < graph.sources.size(); ++row)
      bundles_[pair_key(rank(graph.sources[row]), rank(graph.targets[row]))].push_back(row);
  }

  /// The rows that are left of those that a wanted edge describes, running its way or the other.
  std::vector<Row> candidates(Row request, bool forwards, bool backwards) const {
    const auto u = graph_.ids.find(wanted_.ids.text(rank(wanted_.sources[request])));
    const auto v = graph_.ids.find(wanted_.ids.text(rank(wanted_.targets[request])));
    const auto bundle = u && v ? bundles_.find(pair_key(*u, *v)) : bundles_.end();
    if (bundle == bundles_.end()) return {};
    std::vector<Row> rows;
    for (const Row row : bundle->second) {
      if (!taken_[row] && (rank(graph_.sources[row]) == u ? forwards : backwards) &&
          describes(request, row))
        rows.push_back(row);
    }
    return rows;
  }

  bool are_alike(Row a, Row b) const {
    const bool opposed = graph_.sources[a] != graph_.sources[b];
    if (opposed) return are_mirrors(a, b);
    return same_weight(graph_, a, graph_, b) &&
           std::ranges::all_of(graph_.edge_attributes, [&](const Attribute& attribute) {
             return attribute.codes[a] == attribute.codes[b] || is_weight(attribute);
           });
  }

  void take(Row row) {
    taken_[row] = true;
    if (!both_ways_) return;
    const auto& bundle = bundles_[pair_key(rank(graph_.sources[row]), rank(graph_.targets[row]))];
    const auto mirror = std::ranges::find_if(
        bundle, [&](Row other) { return !taken_[other] && are_mirrors(row, other); });
    if (mirror != bundle.end()) taken_[*mirror] = true;
  }

  const std::vector<bool>& taken() const { return taken_; }

 private:
  bool is_weight(const Attribute& attribute) const {
    return same_letters(attribute.name, graph_.weight_name);
  }
  bool are_mirrors(Row a, Row b) const {
    return graph_.sources[a] != graph_.sources[b] &&
           (graph_.simplified || same_weight(graph_, a, graph_, b));
  }

  /// What a request leaves empty may be anything.
  bool describes(Row request, Row row) const {
    const auto agrees = [&](const Attribute& given) {
      const Attribute* held = find_attribute(graph_.edge_attributes, given.name);
      return held == nullptr || given.text(request).empty() ||
             given.text(request) == held->text(row) || given.number(request) == held->number(row);
    };
    return (same_weight(wanted_, request, graph_, row) ||
            std::isnan(weight_at(wanted_.weights, request))) &&
           std::ranges::all_of(wanted_.edge_attributes, agrees);
  }

  const Graph& graph_;
  const Graph& wanted_;
  bool both_ways_;
  std::map<std::uint64_t, std::vector<Row>> bundles_;
  std::vector<bool> taken_;
};

}  // namespace

std::vector<bool> find_edges(const Graph& graph, Graph wanted, Direction direction,
                             const std::function<void(const std::string&)>& on_missing) {
  const bool both_ways = direction == Direction::undirected;
  wanted.direction = both_ways ? Direction::undirected : Direction::directed;
  if (both_ways) fold_mirrors(wanted);
  Matching matching{graph, wanted, both_ways};
  std::vector<Row> unclear;
  for (Row request = 0; request < wanted.edge_count(); ++request) {
    const std::vector<Row> rows = matching.candidates(request, true, both_ways);
    if (rows.empty()) {
      const double weight = wanted.weighted() ? weight_at(wanted.weights, request) : NAN;
      on_missing(wanted.describe_edge(request) +
                 (std::isnan(weight) ? "" : fmt::format(" of weight {}", weight)));
      continue;
    }
    if (!std::ranges::all_of(rows, [&](Row row) { return matching.are_alike(rows[0], row); }))
      unclear.push_back(request);
    matching.take(rows[0]);
  }
  // Neither doubt matters if the list goes on to remove the other rows too.
  for (const Row request : unclear) {
    if (matching.candidates(request, true, both_ways).empty()) continue;
    throw InputError{fmt::format(
        "{}: the {} could be any of several that differ. Give its weight or attributes too, or "
        "list it once for each. Nothing was changed.",
        wanted.origin.name, wanted.describe_edge(request))};
  }
  for (Row row = 0; direction == Direction::undeclared && row < wanted.edge_count(); ++row) {
    if (matching.candidates(row, false, true).empty()) continue;
    throw UsageError{fmt::format(
        "{} lists the {}, the store has it the other way round, and no direction is declared. "
        "Add --undirected to remove that, or --directed to keep it.",
        wanted.origin.name, wanted.describe_edge(row))};
  }
  return matching.taken();
}

}  // namespace blockgraph
