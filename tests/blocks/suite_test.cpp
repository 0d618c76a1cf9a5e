#include <set>

#include "blockgraph/graph/repeats.hpp"
#include "blockgraph/program/checker.hpp"
#include "blockgraph/support/random.hpp"
#include "blockgraph/testing.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

std::vector<Graph> suite_graphs() {
  std::vector<Graph> graphs;
  for (const char* family : {"road", "mesh", "social", "kron"})
    graphs.push_back(load({.recipe = Recipe{family, 10, 7}}));
  // Directed, with loops, parallel edges, string ids, and weights that are zero, real or huge.
  for (const double unit : {1.0, 0.1, 1e15}) {
    GraphBuilder builder{Direction::directed};
    Random random{static_cast<std::uint64_t>(unit)};
    for (int i = 0; i < 1500; ++i) {
      const std::uint32_t u = random.below(500);
      builder.add_edge("v" + std::to_string(u),
                       "v" + std::to_string((u + 495 + random.below(12)) % 500),
                       unit * random.below(5));
    }
    graphs.push_back(builder.build());
  }
  graphs.push_back(
      GraphBuilder{Direction::undirected}.add_vertex(1).add_vertex(2).add_vertex(3).build());
  graphs.push_back(GraphBuilder{Direction::directed}.add_edge(2, 1, 0).build());
  graphs.push_back(GraphBuilder{Direction::directed}.build());
  return graphs;
}

/// The others need a file or a map, and make edge cuts like any.
std::vector<std::string> self_contained_methods() {
  std::vector<std::string> names;
  for (const Partitioner& method : registered_partitioners()) {
    if (!method.reads_file && !method.reads_coordinates) names.push_back(method.name);
  }
  return names;
}

/// None if the program needs vertices that the graph lacks.
std::optional<Arguments> arguments_for(const ProgramEntry& entry, const Graph& graph, bool flags) {
  Params params;
  entry.make(params);
  Arguments arguments;
  std::uint32_t next = 0;
  for (const Parameter& parameter : params.declared()) {
    if (parameter.kind == Parameter::Kind::flag && flags) arguments[parameter.name] = "true";
    if (!parameter.names_vertices()) continue;
    if (graph.vertex_count() == 0) return std::nullopt;
    arguments[parameter.name] = graph.ids.text(std::exchange(next, graph.vertex_count() / 2));
  }
  return arguments;
}

TEST_CASE("every program matches its serial checker however the job is run") {
  const auto methods = self_contained_methods();
  Random random{1};
  for (const Graph& graph : suite_graphs()) {
    std::map<std::string, std::string> first_answers;
    for (std::uint32_t trial = 0; trial < 2 * methods.size(); ++trial) {
      const BlockIndex blocks = std::array{1U, 2 + random.below(6), 8 + random.below(40),
                                           1000U}[(trial + graph.edge_count()) % 4];
      BlockGraph cut =
          partition(graph, {.method = methods[trial / 2], .blocks = blocks, .seed = trial});
      for (const ProgramEntry& entry : registered_programs()) {
        const bool flags = random.chance(0.5);
        const auto arguments = arguments_for(entry, graph, flags);
        if (!arguments ||
            (cut.vertex_cut && !bind_program(entry, *arguments, &cut).program->needs.vertex_cut))
          continue;
        const RunOptions options{
            .workers = 1 + random.below(8),
            .transport = random.chance(0.3) ? Transport::processes : Transport::threads,
            .schedule = random.chance(0.5) ? Schedule::eager : Schedule::lockstep};
        INFO(entry.name, " on ", graph.origin.name, " in trial ", trial);
        const Result result = run(cut, entry, *arguments, options);
        Serial serial{cut.table(), bind_program(entry, *arguments, &cut).params.declared()};
        CHECK(first_difference(find_checker(entry.name)(serial, result), result).value_or("same") ==
              "same");
        if (entry.name.starts_with("pagerank")) continue;  // Sums of reals depend on their order.
        const std::string text = table_text(result);
        CHECK((first_answers.emplace(entry.name + (flags ? "+" : ""), text).first->second == text));
      }
    }
  }
}

/// Any edge in any block, and owners that may hold none of their edges.
BlockGraph random_vertex_cut(Graph graph, BlockIndex blocks, Random& random) {
  if (!graph.directed()) fold_mirrors(graph);
  Assignment assignment{blocks, Buffer<BlockIndex>{graph.vertex_count()},
                        Buffer<BlockIndex>{graph.edge_count()}};
  for (auto* all : {&assignment.block_of, &*assignment.block_of_edge}) {
    for (BlockIndex& block : *all) block = random.below(blocks);
  }
  return cut_into_blocks(std::move(graph), assignment, "scattered");
}

TEST_CASE("a program is right on any vertex cut, or refuses it") {
  Random random{2};
  std::set<std::string> ran;
  for (const Graph& graph : suite_graphs()) {
    for (std::uint32_t trial = 0; trial < 8; ++trial) {
      const BlockIndex blocks = 2 + random.below(trial < 4 ? 3 : 40);
      BlockGraph cut = trial % 4 < 2 ? random_vertex_cut(graph, blocks, random)
                                     : partition(graph, {.method = "hdrf", .blocks = blocks});
      for (const ProgramEntry& entry : registered_programs()) {
        const auto arguments = arguments_for(entry, graph, trial % 2 == 0);
        if (!arguments) continue;
        INFO(entry.name, " on ", graph.origin.name, " in trial ", trial);
        const BoundProgram bound = bind_program(entry, *arguments, &cut);
        if (!bound.program->needs.vertex_cut) {
          CHECK_REFUSED(UsageError, run(cut, entry, *arguments), "cannot run on a vertex cut");
          continue;
        }
        ran.insert(entry.name);
        const Result result =
            run(cut, entry, *arguments,
                {.workers = 1 + random.below(3),
                 .schedule = random.chance(0.5) ? Schedule::eager : Schedule::lockstep});
        Serial serial{cut.table(), bound.params.declared()};
        CHECK(first_difference(find_checker(entry.name)(serial, result), result).value_or("same") ==
              "same");
      }
    }
  }
  // On an undirected graph, scc is wcc.
  CHECK((ran == std::set<std::string>{"bfs", "pagerank", "scc", "sssp", "wcc"}));
}

TEST_CASE("every program passes check") {
  for (const ProgramEntry& entry : registered_programs()) {
    const auto example = check_program(entry, {}, {.trials = 150});
    CHECK((example ? example->describe(entry.name) : "passed") == "passed");
  }
  for (const char* name : {"bfs", "sssp"})
    CHECK_FALSE(check_program(find_program(name), {{"parents", "true"}}, {.trials = 150}));
}

}  // namespace
}  // namespace blockgraph::tests
