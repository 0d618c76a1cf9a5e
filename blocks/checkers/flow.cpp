// mincut: the answer's sides must form a cut whose capacity is the maximum flow that Boost's
// push-relabel finds.
#include <cmath>

#include <boost/graph/push_relabel_max_flow.hpp>

#include "blockgraph/program/checker.hpp"
#include "blockgraph/program/program.hpp"

namespace blockgraph {
namespace {

/// Boost's push-relabel is exact only in integers, so real capacities are scaled up to them.
template <class Flow, class Capacity>
Flow maximum_flow(Serial& serial, std::uint32_t from, std::uint32_t to,
                  const Capacity& capacity_of) {
  using Arc = SerialGraph::edge_descriptor;
  const SerialGraph& graph = serial.either_way();
  const Graph& table = serial.table();
  std::vector<Flow> capacities(num_edges(graph));
  std::vector<Flow> residuals(num_edges(graph));
  std::vector<Arc> reverses(num_edges(graph));
  std::vector<Arc> last_of_row(table.edge_count());
  std::vector<bool> seen(table.edge_count());
  for (const Arc arc : boost::make_iterator_range(edges(graph))) {
    const std::uint32_t row = graph[arc].row;
    const bool usable = !table.directed() || rank(table.sources[row]) == source(arc, graph);
    if (usable && source(arc, graph) != target(arc, graph)) capacities[arc.idx] = capacity_of(row);
    reverses[arc.idx] = seen[row] ? last_of_row[row] : arc;
    reverses[reverses[arc.idx].idx] = arc;
    last_of_row[row] = arc;
    seen[row] = true;
  }
  const auto by_arc = [&](auto& items) {
    return boost::make_iterator_property_map(items.data(), get(boost::edge_index, graph));
  };
  // Only the first half of the method is needed: it ends with the flow's value.
  boost::detail::push_relabel<const SerialGraph, decltype(by_arc(capacities)),
                              decltype(by_arc(residuals)), decltype(by_arc(reverses)),
                              decltype(get(boost::vertex_index, graph)), Flow>
      method{graph,
             by_arc(capacities),
             by_arc(residuals),
             by_arc(reverses),
             from,
             to,
             get(boost::vertex_index, graph)};
  return method.maximum_preflow();
}

template <class Weight>
Table check_cut(Serial& serial, const Array<Weight>& weights, const Table& answer) {
  const std::uint32_t from = serial.vertices("source").at(0);
  const std::uint32_t to = serial.vertices("sink").at(0);
  const Column& side = answer.column("side");
  std::vector<bool> with_source;
  for (std::uint32_t v = 0; v < serial.size(); ++v)
    with_source.push_back(std::get<std::string>(side.cell(id_at(v))) == "source");
  if (!with_source[from] || with_source[to])
    throw VerificationError{"the source or the sink is on the wrong side"};

  const Graph& table = serial.table();
  SumOf<Weight> cut = 0;
  for (std::size_t row = 0; row < table.edge_count(); ++row) {
    const bool leaves = with_source[rank(table.sources[row])];
    if (leaves != with_source[rank(table.targets[row])] && (leaves || !table.directed()))
      cut += weights[row];
  }
  Cell flow;
  if constexpr (std::is_floating_point_v<Weight>) {
    const int exponent = 120 - std::ilogb(std::max(summarize(weights).total, 1e-300));
    const auto scaled = [&](std::size_t row) {
      return static_cast<Int128>(std::ldexp(weights[row], exponent));
    };
    flow =
        std::ldexp(static_cast<double>(maximum_flow<Int128>(serial, from, to, scaled)), -exponent);
  } else {
    flow = to_cell(maximum_flow<SumOf<Weight>>(serial, from, to,
                                               [&](std::size_t row) { return weights[row]; }));
  }
  Table expected{.facts = {{"value", flow}}};
  if (const auto difference = first_difference(expected, {.facts = {{"value", to_cell(cut)}}})) {
    throw VerificationError{"the sides are not a minimum cut: their " + *difference};
  }
  return expected;
}

const auto mincut = register_checker("mincut", [](Serial& serial, const Table& answer) {
  return std::visit([&](const auto& weights) { return check_cut(serial, weights, answer); },
                    serial.table().weights);
});

}  // namespace
}  // namespace blockgraph
