// pagerank, pagerank-delta and ppr, by plain power iteration.
#include <cmath>

#include "blockgraph/program/checker.hpp"

namespace blockgraph {
namespace {

/// Starts from `restart`, and stops after `iterations` or within `tolerance` of the limit.
Table iterate(Serial& serial, const char* column, const std::vector<double>& restart,
              double iterations, double tolerance) {
  const double damping = serial.number("damping");
  const SerialGraph& out = serial.out();
  const SerialGraph& in = serial.in();
  std::vector<double> ranks = restart;
  std::vector<double> shares(ranks.size());
  for (std::uint64_t done = 0; static_cast<double>(done) < iterations; ++done) {
    double dangling = 0;
    for (std::uint32_t v = 0; v < ranks.size(); ++v) {
      if (out_degree(v, out) == 0) dangling += ranks[v];
      shares[v] = ranks[v] / std::max(out_degree(v, out), 1U);
    }
    double moved = 0;
    for (std::uint32_t v = 0; v < ranks.size(); ++v) {
      double sum = dangling * restart[v];
      for (const auto u : boost::make_iterator_range(adjacent_vertices(v, in))) sum += shares[u];
      const double next = (1 - damping) * restart[v] + damping * sum;
      moved += std::abs(next - std::exchange(ranks[v], next));
    }
    if (moved * damping < tolerance * (1 - damping)) break;
  }
  auto report = serial.report(std::move(ranks));
  report.column(column);
  report.tolerance(tolerance);
  return report.table();
}

Table converge(Serial& serial, const char* column, const std::vector<double>& restart) {
  const double tolerance = serial.number("tolerance");
  return iterate(serial, column, restart,
                 1 + std::log(tolerance / 2) / std::log(serial.number("damping")), tolerance);
}

std::vector<double> evenly(const Serial& serial) {
  std::vector<double> shares(serial.size(), 1.0 / std::max(serial.size(), 1U));
  return shares;
}

const auto pagerank = register_checker("pagerank", [](Serial& serial, const Table& /*answer*/) {
  return iterate(serial, "rank", evenly(serial), serial.number("iterations"), 0);
});

const auto delta = register_checker("pagerank-delta", [](Serial& serial, const Table& /*answer*/) {
  return converge(serial, "rank", evenly(serial));
});

const auto ppr = register_checker("ppr", [](Serial& serial, const Table& /*answer*/) {
  const auto sources = serial.vertices("source");
  std::vector<double> restart(serial.size());
  for (const auto source : sources) restart[source] = 1 / static_cast<double>(sources.size());
  return converge(serial, "score", restart);
});

}  // namespace
}  // namespace blockgraph
