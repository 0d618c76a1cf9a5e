// Searches from below, ceilings and cores act only on dense graphs of some size.
#include <cmath>

#include "blockgraph/graph/builder.hpp"
#include "blockgraph/io/store.hpp"
#include "blockgraph/job/run.hpp"
#include "blockgraph/program/checker.hpp"
#include "blockgraph/support/random.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

/// Dense islands whose ids interleave, of which two have a bridge, and a long tail and some pairs.
Graph islands(Direction direction, const std::function<double(Random&)>& weight) {
  GraphBuilder builder{direction};
  Random random{11};
  for (int i = 0; i < 24000; ++i) {
    const std::uint32_t island = random.below(3);
    builder.add_edge(3 * random.below(1 + random.below(700)) + island,
                     3 * random.below(700) + island, weight(random));
  }
  builder.add_edge(2001, 2002, weight(random)).add_edge(3, 3000, weight(random));
  for (int v = 3000; v < 3200; v += v < 3100 ? 1 : 2) builder.add_edge(v, v + 1, weight(random));
  return builder.build();
}

/// Cliques of consecutive ids, most of them tied to the next, so that any range has a small cut.
Graph sites(Direction direction) {
  GraphBuilder builder{direction};
  Random random{5};
  for (int first = 0; first < 6000; first += 12) {
    for (int v = first; v < first + 12; ++v) {
      for (int w = first; w < v; ++w) builder.add_edge(v, w, 1 + random.below(9));
    }
    if (random.chance(0.95)) builder.add_edge(first + random.below(12), first + 12, 1);
  }
  return builder.build();
}

TEST_CASE("small worlds get the serial answers, however they are cut and run") {
  const auto spread = [](Random& random) { return std::pow(1e9, random.unit()) / 1e3; };
  const std::array graphs{
      generate({"kron", 12, 5}),
      generate({"social", 12, 5}),
      sites(Direction::undirected),
      sites(Direction::directed),
      islands(Direction::undirected, [](Random& random) { return random.below(4); }),
      islands(Direction::undirected, spread),
      islands(Direction::directed, [](Random& random) { return 1e9 + random.below(3e9); }),
      islands(Direction::directed, [](Random& random) { return 1e15 * random.below(100); })};
  Random random{3};
  for (const Graph& graph : graphs) {
    for (const auto& [method, blocks] :
         {std::pair{"range", 1U}, {"metis", 2U}, {"hash", 2U}, {"metis", 5U}, {"range", 19U}}) {
      BlockGraph cut = partition(graph, {.method = method, .blocks = blocks});
      REQUIRE(cut.small_world);
      for (const std::string name : {"bfs", "sssp", "wcc", "pagerank"}) {
        const ProgramEntry entry = find_program(name);
        Arguments arguments;
        if (name == "bfs" || name == "sssp")
          arguments["source"] = graph.ids.text(rank(graph.sources[random.below(5000)]));
        const RunOptions how{.workers = 1 + random.below(3),
                             .schedule = random.chance(0.8) ? Schedule::eager : Schedule::lockstep};
        INFO(name, " on graph ", &graph - graphs.data(), " by ", std::string{method}, blocks);
        const Result result = run(cut, entry, arguments, how);
        Serial serial{cut.table(), bind_program(entry, arguments, &cut).params.declared()};
        CHECK(first_difference(find_checker(name)(serial, result), result).value_or("same") ==
              "same");
      }
    }
  }
}

TEST_CASE("a small world that is summed in tiles gets the serial ranks, from a store too") {
  const Sandbox box;
  for (const bool directed : {false, true}) {
    BlockGraph cut =
        partition(load({.recipe = Recipe{"social", 19, 7}, .options = {.directed = directed}}),
                  {.method = "hash", .blocks = directed ? 1U : 2U});
    write_store(cut, box / "g.blocks");
    BlockGraph stored = open_store(box / "g.blocks");
    const Arguments arguments{{"iterations", "2"}};
    const Result result = run(stored, "pagerank", arguments);
    const Block& block = stored.blocks[0];
    CHECK_FALSE((directed ? block.in : block.out).tiles.arcs.empty());
    Serial serial{cut.table(),
                  bind_program(find_program("pagerank"), arguments, &cut).params.declared()};
    CHECK(first_difference(find_checker("pagerank")(serial, result), result).value_or("same") ==
          "same");
  }
}

TEST_CASE("most of a small world's edges are never read for bfs or wcc, even in one block") {
  for (const BlockIndex blocks : {1, 2}) {
    BlockGraph graph = partition(generate({"kron", 13, 2}), {.blocks = blocks});
    const Arguments source{{"source", graph.graph.ids.text(rank(graph.graph.sources[0]))}};
    for (const Result& result : {run(graph, "bfs", source), run(graph, "wcc")})
      CHECK(result.metrics.total().edges_scanned < graph.graph.edge_count());
  }
}

TEST_CASE("sssp's distances are exact on either side of 32 bits") {
  for (const double weight : {1e9, 2e9, 4e9}) {
    BlockGraph graph = partition(
        GraphBuilder{Direction::undirected}.add_edge(0, 1, weight).add_edge(1, 2, weight).build());
    const Result result = run(graph, "sssp", {{"source", "0"}});
    CHECK(result.number("1") == weight);
    CHECK(result.number("2") == 2 * weight);
  }
}

}  // namespace
}  // namespace blockgraph::tests
