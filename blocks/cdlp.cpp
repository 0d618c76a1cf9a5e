// Community detection by label propagation, as LDBC Graphalytics defines it. Every vertex starts
// with its own id and, in each synchronous iteration, takes its neighbours' commonest label. Ties
// go to the least label, and a vertex with no neighbour keeps its own. In a directed graph a
// neighbour both ways counts twice. Loops and parallel edges are ignored.
//
// An iteration is a round. Only labels that change are published, and a settled block sleeps.
#include "blockgraph/program.hpp"

namespace blockgraph {
namespace {

struct Cdlp : Program<Id> {
  static constexpr Needs needs{.simple = true};

  std::uint64_t iterations;
  explicit Cdlp(Params& p)
      : iterations(p.integer("iterations", "how many times to update the labels", 10, {0})) {}

  void compute(Step& step) const {
    const View graph = step.simple();
    const auto labels = step.values();
    if (step.round() == 0) std::ranges::copy(step.block().ids, labels.begin());
    if (iterations == 0) return;
    for (const auto [ghost, label] : step.inbox()) labels[ghost] = label;

    const auto next = commonest_labels(step, labels);
    if (step.round() + 1 < iterations && !std::ranges::equal(next, labels.first(next.size()))) {
      for (const Vertex v : graph.boundary()) {
        if (next[v] != labels[v]) step.publish(v, next[v]);
      }
      step.again();
    }
    std::ranges::copy(next, labels.begin());
  }

  void report(Report<Id>& out) const { out.groups("community", "communities"); }
};

const auto registered = register_program<Cdlp>("cdlp", "communities, by label propagation");

}  // namespace
}  // namespace blockgraph
