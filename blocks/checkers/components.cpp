// wcc, scc and kcore, by Boost's own algorithms.
#include <boost/graph/connected_components.hpp>
#include <boost/graph/core_numbers.hpp>
#include <boost/graph/strong_components.hpp>

#include "blockgraph/program/checker.hpp"

namespace blockgraph {
namespace {

template <class Number>
Table named_by_least_id(const Serial& serial, const Number& number) {
  std::vector<std::uint32_t> numbers(serial.size());
  std::vector<Id> least(numbers.empty() ? 0 : number(numbers.data()), no_id);
  std::vector<Id> names;
  for (std::uint32_t v = 0; v < serial.size(); ++v) {
    names.push_back(least[numbers[v]] = std::min(least[numbers[v]], id_at(v)));
  }
  auto report = serial.report(std::move(names));
  report.column("component");
  report.fact("components", least.size());
  return report.table();
}

Table components(Serial& serial, const Table& /*answer*/) {
  return named_by_least_id(serial, [&](auto* numbers) {
    return boost::connected_components(serial.either_way(), numbers);
  });
}

const auto wcc = register_checker("wcc", components);
const auto jump = register_checker("wcc-jump", components);

const auto scc = register_checker("scc", [](Serial& serial, const Table& /*answer*/) {
  return named_by_least_id(
      serial, [&](auto* numbers) { return boost::strong_components(serial.out(), numbers); });
});

const auto kcore = register_checker("kcore", [](Serial& serial, const Table& /*answer*/) {
  std::vector<std::uint32_t> cores(serial.size());
  const SerialGraph& graph = serial.simple_either_way();
  boost::core_numbers(
      graph, boost::make_iterator_property_map(cores.data(), get(boost::vertex_index, graph)));
  auto report = serial.report(std::move(cores));
  report.column("core");
  return report.table();
});

}  // namespace
}  // namespace blockgraph
