// Independent answers for `--verify`: plain serial algorithms over the whole graph, which share no
// code with blocks, mail or rounds.
#pragma once

#include <functional>

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/range/iterator_range_core.hpp>

#include "blockgraph/program/registry.hpp"
#include "blockgraph/program/report.hpp"

namespace blockgraph {

struct SerialArc {
  std::uint32_t row = 0;  ///< In the edge table.
};

/// Its vertices are the ranks of the ids.
using SerialGraph =
    boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, SerialArc,
                                       boost::no_property, std::uint32_t, std::uint32_t>;

/// The whole graph in Boost's own structures, each built at its first use.
class Serial {
 public:
  Serial(const Graph& graph, std::vector<Parameter> parameters)
      : graph_{graph}, parameters_{std::move(parameters)} {}

  const Graph& table() const { return graph_; }
  std::uint32_t size() const { return graph_.vertex_count(); }

  /// Each has an arc each way for an undirected edge.
  const SerialGraph& out();
  const SerialGraph& in();
  const SerialGraph& either_way();

  /// Without loops or parallel edges, and with neighbours in ascending order.
  const SerialGraph& simple_out();
  const SerialGraph& simple_either_way();

  /// The weights of `out()`, by arc index.
  const Weights& arc_weights();

  /// The time spent on building those, which is no part of an algorithm's own.
  double building_seconds() const { return building_seconds_; }

  /// The program's parameters.
  void set_parameters(std::vector<Parameter> parameters) { parameters_ = std::move(parameters); }
  std::vector<std::uint32_t> vertices(std::string_view name) const;
  double number(std::string_view name) const;
  bool flag(std::string_view name) const;
  const std::string& text(std::string_view name) const { return parameter(name).values.at(0); }

  template <class Value>
  Report<Value> report(std::vector<Value> values) const {
    const auto kept = std::make_shared<const std::vector<Value>>(std::move(values));
    return {graph_.ids, {*kept, kept}};
  }

 private:
  const SerialGraph& built(bool forward, bool backward, bool simple);
  const Parameter& parameter(std::string_view name) const;

  const Graph& graph_;
  std::vector<Parameter> parameters_;
  std::map<std::array<bool, 3>, SerialGraph> built_;
  std::optional<Weights> arc_weights_;
  double building_seconds_ = 0;
};

/// Returns the columns and facts that `answer` must have. Where many answers are right, it may
/// test `answer` itself and throw a `VerificationError`.
using Checker = std::function<Table(Serial& graph, const Table& answer)>;

Registration register_checker(const char* program, Checker checker);

/// Empty if the program has none.
Checker find_checker(const std::string& program);

}  // namespace blockgraph
