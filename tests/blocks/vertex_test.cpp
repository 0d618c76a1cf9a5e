#include "blockgraph/program/checker.hpp"
#include "blockgraph/support/random.hpp"
#include "blockgraph/testing.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

std::vector<ProgramEntry> vertex_programs() {
  std::vector<ProgramEntry> all;
  for (const ProgramEntry& entry : registered_programs()) {
    for (const std::string& mode : modes_of(entry.name)) {
      if (mode != "block")
        all.push_back(find_program(entry.name, mode == "vertex" ? Mode::vertex : Mode::hybrid));
    }
  }
  return all;
}

Arguments source_for(const ProgramEntry& entry, const Graph& graph) {
  if (entry.name != "bfs" && entry.name != "sssp") return {};
  return {{"source", graph.ids.text(graph.vertex_count() / 3)}};
}

TEST_CASE("every vertex program matches the serial checker however the job is run") {
  Random random{5};
  for (std::uint32_t trial = 0; trial < 24; ++trial) {
    GraphBuilder builder{trial % 2 == 0 ? Direction::directed : Direction::undirected};
    const double unit = std::array{1.0, 0.1, 1e15}[trial % 3];
    for (int i = 0; i < 900; ++i) {
      const std::uint32_t u = random.chance(0.1) ? 0 : random.below(300);
      builder.add_edge(u, (u + random.below(u == 0 ? 300 : 9)) % 300, unit * random.below(4));
    }
    const Graph graph =
        trial % 8 == 7 ? load({.recipe = Recipe{"road", 10, trial}}) : builder.build();
    BlockGraph cut = partition(
        graph, {.method = random.chance(0.5) ? "hash" : "range", .blocks = 1 + random.below(12)});
    for (const ProgramEntry& entry : vertex_programs()) {
      Arguments arguments = source_for(entry, graph);
      if (!arguments.empty() && random.chance(0.5)) arguments["parents"] = "true";
      const bool paces =
          entry.name == "wcc" || (entry.name == "sssp" && entry.mode == Mode::vertex);
      if (paces && random.chance(0.5)) arguments["paced"] = "true";
      if (random.chance(0.5)) arguments["mirror"] = std::to_string(1 + random.below(12));
      const RunOptions options{
          .workers = 1 + random.below(4),
          .transport = random.chance(0.15) ? Transport::processes : Transport::threads,
          .schedule = random.chance(0.5) ? Schedule::eager : Schedule::lockstep};
      INFO(entry.name, " in mode ", static_cast<int>(entry.mode), " in trial ", trial);
      const Result result = run(cut, entry, arguments, options);
      Serial serial{cut.table(), bind_program(entry, arguments, &cut).params.declared()};
      CHECK(first_difference(find_checker(entry.name)(serial, result), result).value_or("same") ==
            "same");
    }
  }
}

TEST_CASE("every vertex program passes check") {
  CHECK(vertex_programs().size() == 12);
  for (const ProgramEntry& entry : vertex_programs()) {
    const auto example = check_program(entry, {}, {.trials = 60});
    CHECK((example ? example->describe(entry.name) : "passed") == "passed");
  }
}

TEST_CASE("supersteps follow hops, unless pointers jump or messages stay inside a block") {
  GraphBuilder builder{Direction::undirected};
  for (int v = 0; v < 2000; ++v) builder.add_edge(v, v + 1);
  BlockGraph path = partition(builder.build(), {.method = "range", .blocks = 4});
  const auto metrics = [&](const char* name, Mode mode) {
    return run(path, find_program(name, mode), {}, {.schedule = Schedule::lockstep}).metrics;
  };
  const RunMetrics plain = metrics("wcc", Mode::vertex);
  CHECK(plain.rounds == 2002);
  CHECK(plain.of_round(1000).edges_scanned == 2);
  CHECK(metrics("wcc", Mode::hybrid).rounds <= 6);
  CHECK(metrics("wcc-jump", Mode::vertex).rounds <= 30);
}

TEST_CASE("pacing saves most of the work on a mesh") {
  BlockGraph mesh = partition(generate({"mesh", 14}), {.method = "hash", .blocks = 3});
  for (const char* name : {"wcc", "sssp"}) {
    const ProgramEntry entry = find_program(name, Mode::vertex);
    const auto scanned = [&](const char* paced) {
      Arguments arguments = source_for(entry, mesh.graph);
      arguments["paced"] = paced;
      return run(mesh, entry, arguments, {.schedule = Schedule::lockstep})
          .metrics.total()
          .edges_scanned;
    };
    CHECK(scanned("true") < 3 * 2 * mesh.graph.edge_count());
    CHECK(scanned("true") < scanned("false"));
  }
  CHECK_REFUSED(UsageError,
                run(mesh, find_program("sssp", Mode::hybrid), {{"source", "1"}, {"paced", "true"}}),
                "cannot be paced");
}

TEST_CASE("a mirrored hub sends one message to each block") {
  GraphBuilder builder{Direction::directed};
  for (int v = 1; v < 1000; ++v) builder.add_edge(0, v);
  BlockGraph star = partition(builder.build(), {.method = "range", .blocks = 4});
  const auto sent = [&](const char* mirror) {
    return run(star, find_program("bfs", Mode::vertex), {{"source", "0"}, {"mirror", mirror}})
        .metrics.total()
        .between_blocks;
  };
  CHECK(sent("0") == 750);
  CHECK(sent("100") == 3);
}

TEST_CASE("messages that meet in a ghost count as many before combining, and as one after") {
  GraphBuilder builder{Direction::directed};
  for (int v = 0; v < 9; ++v) builder.add_edge(v, 9);
  Assignment hub_apart{2, {10, 0}};
  hub_apart.block_of[9] = 1;
  BlockGraph star = cut_into_blocks(builder.build(), hub_apart, "by hand");
  const Counters sent =
      run(star, find_program("pagerank", Mode::vertex), {{"iterations", "1"}}, {.workers = 2})
          .metrics.total();
  CHECK(sent.within_block == 0);
  CHECK(sent.between_blocks == 9);
  CHECK(sent.for_workers == 9);
  CHECK(sent.between_workers == 1);
}

TEST_ON_DATA("both modes give the same answers on real graphs") {
  for (const char* name : {"social/wiki-Vote.txt.gz", "mesh/wing.graph"}) {
    BlockGraph graph = partition(load(data_folder() / "real" / name), {.method = "hash"});
    for (const ProgramEntry& entry : vertex_programs()) {
      if (entry.name == "sssp") continue;
      INFO(entry.name, " on ", name);
      const Arguments arguments = source_for(entry, graph.graph);
      const Result block = run(graph, entry.name == "wcc-jump" ? "wcc" : entry.name, arguments);
      CHECK(first_difference(block, run(graph, entry, arguments)).value_or("same") == "same");
    }
  }
}

}  // namespace
}  // namespace blockgraph::tests
