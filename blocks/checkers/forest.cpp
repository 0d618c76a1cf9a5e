// msf, by Boost's Kruskal.
#include <boost/graph/kruskal_min_spanning_tree.hpp>
#include <boost/property_map/function_property_map.hpp>

#include "blockgraph/program/checker.hpp"

namespace blockgraph {
namespace {

template <class Weight>
Table spanning_forest(Serial& serial, const Array<Weight>& weights) {
  using Arc = SerialGraph::edge_descriptor;
  const SerialGraph& graph = serial.listed();
  const auto order = [&](Arc arc) {
    const auto [low, high] = std::minmax({source(arc, graph), target(arc, graph)});
    return std::tuple{weights[graph[arc].row], low, high};
  };
  std::vector<Arc> forest;
  boost::kruskal_minimum_spanning_tree(
      graph, std::back_inserter(forest),
      boost::weight_map(boost::make_function_property_map<Arc>(order))
          .vertex_index_map(get(boost::vertex_index, graph)));

  using Up = std::pair<Id, Weight>;
  std::vector<std::vector<Up>> branches(serial.size());
  for (const Arc arc : forest) {
    const auto [weight, low, high] = order(arc);
    branches[low].emplace_back(id_at(high), weight);
    branches[high].emplace_back(id_at(low), weight);
  }
  std::vector<Up> ups(serial.size(), {no_id, Weight{}});
  for (std::uint32_t root = 0; root < serial.size(); ++root) {
    if (ups[root].first != no_id) continue;
    for (std::vector<Id> stack{id_at(root)}; !stack.empty();) {
      const Id v = stack.back();
      stack.pop_back();
      for (const auto& [child, weight] : branches[rank(v)]) {
        if (child != ups[rank(v)].first) ups[rank(stack.emplace_back(child))] = {v, weight};
      }
    }
  }
  auto report = serial.report(std::move(ups));
  report.column("parent", &Up::first);
  report.column("weight",
                [](const Up& up) { return up.first == no_id ? Cell{} : to_cell(up.second); });
  report.fact("trees", serial.size() - forest.size());
  return report.table();
}

const auto msf = register_checker("msf", [](Serial& serial, const Table& /*answer*/) {
  return std::visit([&](const auto& weights) { return spanning_forest(serial, weights); },
                    serial.table().weights);
});

}  // namespace
}  // namespace blockgraph
