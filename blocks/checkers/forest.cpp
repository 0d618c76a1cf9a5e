// msf, by Kruskal's method over Boost's disjoint sets.
#include <boost/pending/disjoint_sets.hpp>
#include <boost/property_map/vector_property_map.hpp>

#include "blockgraph/program/checker.hpp"

namespace blockgraph {
namespace {

template <class Weight>
Table spanning_forest(Serial& serial, const Array<Weight>& weights) {
  const Graph& table = serial.table();
  std::vector<std::tuple<Weight, std::uint32_t, std::uint32_t>> forest;
  for (std::size_t row = 0; row < table.edge_count(); ++row) {
    const auto [low, high] = std::minmax({rank(table.sources[row]), rank(table.targets[row])});
    forest.emplace_back(weights[row], low, high);
  }
  std::ranges::sort(forest);
  boost::vector_property_map<std::uint32_t> ranks;
  boost::vector_property_map<std::uint32_t> parents;
  boost::disjoint_sets sets{ranks, parents};
  for (std::uint32_t v = 0; v < serial.size(); ++v) sets.make_set(v);
  std::size_t kept = 0;
  for (const auto& edge : forest) {
    if (sets.find_set(std::get<1>(edge)) == sets.find_set(std::get<2>(edge))) continue;
    sets.union_set(std::get<1>(edge), std::get<2>(edge));
    forest[kept++] = edge;
  }
  forest.resize(kept);

  using Up = std::pair<Id, Weight>;
  std::vector<std::vector<Up>> branches(serial.size());
  for (const auto& [weight, low, high] : forest) {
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
