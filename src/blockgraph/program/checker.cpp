#include "blockgraph/program/checker.hpp"

#include "blockgraph/support/registry.hpp"
#include "blockgraph/support/stopwatch.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

Registry<Checker>& checker_registry() {
  static Registry<Checker> instance;
  return instance;
}

}  // namespace

const SerialGraph& Serial::out() { return built(true, !graph_.directed(), false); }

const SerialGraph& Serial::in() { return built(!graph_.directed(), true, false); }
const SerialGraph& Serial::either_way() { return built(true, true, false); }
const SerialGraph& Serial::simple_out() { return built(true, !graph_.directed(), true); }
const SerialGraph& Serial::simple_either_way() { return built(true, true, true); }

const SerialGraph& Serial::built(bool forward, bool backward, bool simple) {
  const auto [entry, is_new] = built_.try_emplace({forward, backward, simple});
  if (!is_new) return entry->second;

  const Stopwatch watch;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> arcs;
  std::vector<SerialArc> rows;
  for (std::uint32_t row = 0; row < graph_.edge_count(); ++row) {
    const std::uint32_t u = rank(graph_.sources[row]);
    const std::uint32_t v = rank(graph_.targets[row]);
    if (simple && u == v) continue;
    if (forward) arcs.emplace_back(u, v);
    if (backward && !(forward && u == v)) arcs.emplace_back(v, u);
    rows.resize(arcs.size(), {row});
  }
  if (simple) {
    std::ranges::sort(arcs);
    arcs.erase(std::unique(arcs.begin(), arcs.end()), arcs.end());
  }
  entry->second = SerialGraph{boost::edges_are_unsorted_multi_pass, arcs.begin(), arcs.end(),
                              rows.begin(), size()};
  building_seconds_ += watch.seconds();
  return entry->second;
}

const Weights& Serial::arc_weights() {
  if (arc_weights_) return *arc_weights_;
  const SerialGraph& graph = out();
  const Stopwatch watch;
  arc_weights_.emplace(std::visit(
      [&]<class T>(const Array<T>& by_row) {
        Buffer<T> by_arc;
        for (const auto arc : boost::make_iterator_range(edges(graph))) {
          by_arc.push_back(by_row[graph[arc].row]);
        }
        return Weights{Array<T>{std::move(by_arc)}};
      },
      graph_.weights));
  building_seconds_ += watch.seconds();
  return *arc_weights_;
}

const Parameter& Serial::parameter(std::string_view name) const {
  const auto found = std::ranges::find(parameters_, name, &Parameter::name);
  if (found == parameters_.end()) {
    throw RunError{"the checker reads " + quote(name) + ", which its program does not declare"};
  }
  return *found;
}

std::vector<std::uint32_t> Serial::vertices(std::string_view name) const {
  std::vector<std::uint32_t> ranks;
  for (const Id id : named_vertices(parameter(name), graph_)) ranks.push_back(rank(id));
  return ranks;
}

double Serial::number(std::string_view name) const {
  return parse_real(parameter(name).values.at(0)).value_or(WeightColumn::missing);
}

bool Serial::flag(std::string_view name) const {
  const auto found = std::ranges::find(parameters_, name, &Parameter::name);
  return found != parameters_.end() && parse_boolean(found->values.at(0)).value_or(false);
}

Registration register_checker(const char* program, Checker checker) {
  checker_registry().put(program, std::move(checker));
  return {};
}

Checker find_checker(const std::string& program) {
  return checker_registry().find(program).value_or(Checker{});
}

}  // namespace blockgraph
