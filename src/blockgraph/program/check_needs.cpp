// Refuses a graph that lacks the direction or the weights that a program needs.
#include <cmath>

#include <fmt/core.h>

#include "blockgraph/program/registry.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

/// Where the reader saw the flaw or, if that row has been filtered out, the first edge that has it.
template <class Test>
std::string describe_flaw(const Graph& graph, const WeightFlaw& flaw, const Test& is_flawed,
                          std::string_view problem) {
  if (!flaw.description.empty()) return flaw.description;
  for (std::size_t row = 0; row < graph.sources.size(); ++row) {
    if (!is_flawed(weight_at(graph.weights, row))) continue;
    return fmt::format("{}: the {} of {} {}", graph.origin.name, quote(graph.weight_name),
                       graph.describe_edge(row), problem);
  }
  return fmt::format("{}: a weight {}", graph.origin.name, problem);
}

void check_weights(const std::string& program, const Needs& needs, const Graph& graph,
                   const WeightSummary& weights) {
  if (graph.edge_count() == 0) return;
  if (!graph.weighted()) {
    const auto& columns = graph.origin.edge_columns;
    throw InputError{fmt::format(
        "{} needs edge weights, but {} has none.{}{}", program, graph.origin.name,
        columns.empty() ? ""
                        : fmt::format(" Choose a column with --weight: {}.", alternatives(columns)),
        program == "sssp"   ? " To count hops instead, run bfs."
        : program == "path" ? " To count edges instead, ask for hops."
                            : "")};
  }
  if (std::isnan(weights.total)) {
    throw InputError{fmt::format(
        "{}. {} needs a finite number on every edge: correct the row, or choose another column "
        "with --weight.",
        describe_flaw(
            graph, graph.first_missing_weight, [](double w) { return std::isnan(w); },
            "is missing or not a number"),
        program)};
  }
  if (weights.least < 0 && !needs.negative_weights) {
    throw InputError{fmt::format(
        "{}. {} needs weights of zero or more: correct the row, or leave such edges out with "
        "--filter \"'{}' >= 0\".",
        describe_flaw(
            graph, graph.first_negative_weight, [](double w) { return w < 0; }, "is negative"),
        program, printable(graph.weight_name))};
  }
  if (std::isinf(weights.total)) {
    throw InputError{
        fmt::format("the weights of {} add up to over 1e308, so sums could overflow. "
                    "Scale them down.",
                    graph.origin.name)};
  }
}

}  // namespace

void check_needs(const std::string& program, const Needs& needs, const Graph& graph,
                 const WeightSummary& weights) {
  if (needs.weights) check_weights(program, needs, graph, weights);
  if (needs.direction && graph.direction == Direction::undeclared && graph.edge_count() > 0) {
    throw UsageError{fmt::format(
        "{} does not say whether its edges are directed, and the answer of {} depends on it. Add "
        "--directed or --undirected (in a job file, `directed: true` or `false` under `graph`).",
        graph.origin.name, program)};
  }
}

}  // namespace blockgraph
