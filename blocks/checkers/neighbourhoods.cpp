// cdlp by sorting each vertex's votes, and triangles and lcc by intersecting sorted lists.
#include <boost/iterator/function_output_iterator.hpp>

#include "blockgraph/program/checker.hpp"

namespace blockgraph {
namespace {

auto neighbours(const SerialGraph& graph, std::uint32_t v) {
  return boost::make_iterator_range(adjacent_vertices(v, graph));
}

/// How many of the two possible arcs join two neighbours.
unsigned ways_between(Serial& serial, std::uint32_t u, std::uint32_t v) {
  if (!serial.table().directed()) return 2;
  const auto has = [&](std::uint32_t from, std::uint32_t to) {
    const auto targets = neighbours(serial.simple_out(), from);
    return std::binary_search(targets.begin(), targets.end(), to) ? 1U : 0U;
  };
  return has(u, v) + has(v, u);
}

Id commonest(std::vector<Id>& votes) {
  std::ranges::sort(votes);
  Id best = votes[0];
  std::ptrdiff_t most = 0;
  for (auto first = votes.begin(), last = first; first != votes.end(); first = last) {
    while (last != votes.end() && *last == *first) ++last;
    if (last - first > most) std::tie(best, most) = std::pair{*first, last - first};
  }
  return best;
}

const auto cdlp = register_checker("cdlp", [](Serial& serial, const Table& /*answer*/) {
  const SerialGraph& graph = serial.simple_either_way();
  const bool directed = serial.table().directed();
  std::vector<Id> labels;
  for (std::uint32_t v = 0; v < serial.size(); ++v) labels.push_back(id_at(v));
  std::vector<Id> votes;
  for (auto left = static_cast<std::uint64_t>(serial.number("iterations")); left > 0; --left) {
    const std::vector<Id> before = labels;
    for (std::uint32_t v = 0; v < serial.size(); ++v) {
      votes.clear();
      for (const auto u : neighbours(graph, v)) {
        votes.push_back(before[u]);
        if (directed && ways_between(serial, u, v) == 2) votes.push_back(before[u]);
      }
      if (!votes.empty()) labels[v] = commonest(votes);
    }
  }
  auto report = serial.report(std::move(labels));
  report.column("community");
  return report.table();
});

/// Calls `visit(u, v, w)` once for each triangle.
template <class Visit>
void each_triangle(const SerialGraph& graph, const Visit& visit) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> upwards;
  for (const auto u : boost::make_iterator_range(vertices(graph))) {
    for (const auto v : neighbours(graph, u)) {
      if (std::pair{out_degree(u, graph), u} < std::pair{out_degree(v, graph), v})
        upwards.emplace_back(u, v);
    }
  }
  const SerialGraph up{boost::edges_are_sorted, upwards.begin(), upwards.end(),
                       num_vertices(graph)};
  for (const auto& edge : upwards) {
    const auto a = neighbours(up, edge.first);
    const auto b = neighbours(up, edge.second);
    std::set_intersection(a.begin(), a.end(), b.begin(), b.end(),
                          boost::make_function_output_iterator(
                              [&](std::uint32_t w) { visit(edge.first, edge.second, w); }));
  }
}

const auto triangles = register_checker("triangles", [](Serial& serial, const Table& /*answer*/) {
  std::vector<std::uint64_t> counts(serial.size());
  std::uint64_t total = 0;
  each_triangle(serial.simple_either_way(), [&](auto... corners) {
    (++counts[corners], ...);
    ++total;
  });
  auto report = serial.report(std::move(counts));
  report.column("triangles");
  report.fact("triangles", total);
  return report.table();
});

const auto lcc = register_checker("lcc", [](Serial& serial, const Table& /*answer*/) {
  const SerialGraph& graph = serial.simple_either_way();
  std::vector<double> shares(serial.size());
  each_triangle(graph, [&](std::uint32_t u, std::uint32_t v, std::uint32_t w) {
    shares[u] += ways_between(serial, v, w);
    shares[v] += ways_between(serial, u, w);
    shares[w] += ways_between(serial, u, v);
  });
  for (std::uint32_t v = 0; v < serial.size(); ++v) {
    const double degree = out_degree(v, graph);
    if (degree >= 2) shares[v] /= degree * (degree - 1);
  }
  auto report = serial.report(std::move(shares));
  report.column("clustering");
  return report.table();
});

}  // namespace
}  // namespace blockgraph
