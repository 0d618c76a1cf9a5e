#include "blockgraph/program.hpp"
#include "blockgraph/testing.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

/// The classic mistake: it takes the first value to reach a vertex as final.
struct VisitedFlagBfs : Program<std::uint32_t> {
  static constexpr Value initial = unreached<Value>;
  static Value combine(Value a, Value b) { return std::min(a, b); }

  Address source;
  explicit VisitedFlagBfs(Params& p) : source{p.vertex("source", "where to start")} {}
  Mail<Value> start() const { return {{source, 0}}; }

  void compute(Step& step) const {
    std::vector<Letter<Value>> queue{step.inbox().begin(), step.inbox().end()};
    for (std::size_t i = 0; i < queue.size(); ++i) {
      const auto [v, hops] = queue[i];
      if (step.values()[v] != initial) continue;
      step.values()[v] = hops;
      if (step.graph().is_ghost(v)) step.send(v, hops);
      for (const Vertex next : step.graph().neighbours(v)) queue.push_back({next, hops + 1});
    }
  }
};

TEST_CASE("check catches a BFS with a visited flag, and shrinks the graph that shows it") {
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const auto example = check_program(entry_for<VisitedFlagBfs>(), {}, {.seed = seed});
    REQUIRE(example);
    INFO(example->describe("flagged"));
    CHECK(example->graph.edges.size() <= 8);
    CHECK(table_text(run_test<VisitedFlagBfs>(example->graph, example->arguments)) !=
          table_text(run_test("bfs", example->graph, example->arguments)));
  }
}

}  // namespace
}  // namespace blockgraph::tests
