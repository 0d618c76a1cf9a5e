// bfs and sssp, by Boost's breadth-first search and Dijkstra's method.
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>

#include "blockgraph/program/checker.hpp"
#include "blockgraph/program/program.hpp"

namespace blockgraph {
namespace {

/// The least nearer predecessor. Failing that, the least of those reached by the fewest flat edges.
template <class Distance, class Length>
std::vector<Id> parents_of(const SerialGraph& graph, const std::vector<Distance>& distances,
                           const std::vector<std::uint32_t>& sources, const Length& length) {
  std::vector<Id> parents(distances.size(), no_id);
  std::vector<bool> placed(distances.size());
  for (const auto source : sources) placed[source] = true;
  const auto adopt = [&](const std::vector<std::uint32_t>& layer, bool flat) {
    std::vector<std::uint32_t> adopted;
    for (const auto u : layer) {
      for (const auto arc : boost::make_iterator_range(out_edges(u, graph))) {
        const auto v = target(arc, graph);
        if (placed[v] || distances[u] + length(arc) != distances[v] ||
            (distances[u] == distances[v]) != flat)
          continue;
        placed[v] = true;
        parents[v] = id_at(u);
        adopted.push_back(v);
      }
    }
    std::ranges::sort(adopted);
    return adopted;
  };
  std::vector<std::uint32_t> layer;
  for (std::uint32_t v = 0; v < distances.size(); ++v) {
    if (distances[v] != unreached<Distance>) layer.push_back(v);
  }
  adopt(layer, false);
  std::erase_if(layer, [&](std::uint32_t v) { return !placed[v]; });
  while (!layer.empty()) layer = adopt(layer, true);
  return parents;
}

template <class Distance, class Length>
Table paths_table(Serial& serial, const char* column, std::vector<Distance> distances,
                  const Length& length) {
  std::vector<Id> parents;
  if (serial.flag("parents"))
    parents = parents_of(serial.out(), distances, serial.vertices("source"), length);
  auto report = serial.report(std::move(distances));
  report.column(column, distance_cell<Distance>);
  Table table = report.table();
  if (serial.flag("parents"))
    table.columns.push_back({"parent", [parents](Id id) { return to_cell(parents[rank(id)]); }});
  return table;
}

const auto bfs = register_checker("bfs", [](Serial& serial, const Table& /*answer*/) {
  std::vector<std::uint32_t> hops(serial.size(), unreached<std::uint32_t>);
  const auto sources = serial.vertices("source");
  for (const auto source : sources) hops[source] = 0;
  boost::queue<std::uint32_t> queue;
  std::vector<boost::default_color_type> colours(serial.size());
  boost::breadth_first_visit(
      serial.out(), sources.begin(), sources.end(), queue,
      boost::make_bfs_visitor(boost::record_distances(hops.data(), boost::on_tree_edge{})),
      colours.data());
  return paths_table(serial, "hops", std::move(hops), [](auto /*arc*/) { return 1U; });
});

template <class Weight>
Table shortest_paths(Serial& serial, const Array<Weight>& weights) {
  using Distance = SumOf<Weight>;
  const SerialGraph& graph = serial.out();
  const auto lengths =
      boost::make_iterator_property_map(weights.data(), get(boost::edge_index, graph));
  std::vector<Distance> distances(serial.size());
  const auto sources = serial.vertices("source");
  boost::dijkstra_shortest_paths(
      graph, sources.begin(), sources.end(), boost::dummy_property_map{},
      boost::make_iterator_property_map(distances.data(), get(boost::vertex_index, graph)), lengths,
      get(boost::vertex_index, graph), std::less<Distance>{}, std::plus<Distance>{},
      unreached<Distance>, Distance{0}, boost::default_dijkstra_visitor{});
  return paths_table(serial, "distance", std::move(distances),
                     [&](auto arc) { return lengths[arc]; });
}

const auto sssp = register_checker("sssp", [](Serial& serial, const Table& /*answer*/) {
  return std::visit([&](const auto& weights) { return shortest_paths(serial, weights); },
                    serial.arc_weights());
});

}  // namespace
}  // namespace blockgraph
