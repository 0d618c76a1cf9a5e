#include <bit>
#include <csignal>

#include <sys/wait.h>

#include "blockgraph/graph/builder.hpp"
#include "blockgraph/job/run.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

Graph path_of(std::uint32_t vertices) {
  GraphBuilder builder{Direction::undirected};
  for (std::uint32_t v = 1; v < vertices; ++v) builder.add_edge(v - 1, v, 1 + v % 7);
  return builder.build();
}

Arguments arguments_for(const std::string& program) {
  return program == "wcc" ? Arguments{} : Arguments{{"source", "0"}};
}

TEST_CASE("a long path costs work linear in its length") {
  for (const std::uint32_t length : {20'000, 200'000}) {
    for (const auto& [method, blocks] : {std::pair{"range", 100U}, {"metis", 0U}, {"hash", 4U}}) {
      BlockGraph graph = partition(path_of(method == std::string{"hash"} ? length / 10 : length),
                                   {.method = method, .blocks = blocks});
      for (const std::string program : {"bfs", "sssp", "wcc"}) {
        if (program == "wcc" && blocks == 4) continue;
        for (const Schedule schedule : {Schedule::eager, Schedule::lockstep}) {
          const Counters work =
              run(graph, program, arguments_for(program), {.workers = 2, .schedule = schedule})
                  .metrics.total();
          CHECK(work.edges_scanned >= graph.graph.edge_count());
          CHECK(work.edges_scanned <=
                2 * graph.graph.edge_count() + 2 * graph.quality.boundary_vertices);
          // The window takes eight steps to double.
          const std::size_t widening = schedule == Schedule::eager ? 8 * std::bit_width(length) : 0;
          if (program != "wcc")
            CHECK(work.steps <= 3 * (graph.quality.cut_edges + graph.blocks.size()) + widening);
        }
      }
    }
  }
}

TEST_CASE("traffic follows the boundary, not the graph") {
  const auto traffic = [](std::uint32_t length, const std::string& program) {
    BlockGraph graph = partition(path_of(length), {.method = "range", .blocks = 8});
    return run(graph, program, arguments_for(program),
               {.workers = 2, .schedule = Schedule::lockstep})
        .metrics.total();
  };
  BlockGraph mesh = partition(generate({"mesh", 16, 1}), {.blocks = 8});
  for (const std::string program : {"bfs", "sssp", "wcc"}) {
    CHECK(traffic(1000, program).bytes == traffic(100'000, program).bytes);
    const Counters counters =
        run(mesh, program, arguments_for(program), {.workers = 2}).metrics.total();
    CHECK(counters.between_workers > 0);
    CHECK(counters.between_workers <= 3 * mesh.quality.boundary_vertices);
  }
}

TEST_CASE("weights built to defeat wide waves still cost little") {
  constexpr std::uint32_t length = 20'000;
  GraphBuilder builder{Direction::directed};
  for (std::uint32_t v = length; v > 0; --v) builder.add_edge(0, v, 2 * v).add_edge(v, v + 1, 1);
  BlockGraph graph = partition(builder.build(), {.blocks = 1});
  const Result result = run(graph, "sssp", {{"source", "0"}});
  CHECK(result.number(std::to_string(length)) == length + 1);
  CHECK(result.metrics.total().edges_scanned < 60 * length);
}

TEST_CASE("bfs takes a small world's dense levels without reading most of their edges") {
  BlockGraph graph = partition(generate({"kron", 14, 1}), {.blocks = 2});
  const Result result = run(graph, "bfs", {{"source", "0"}}, {.workers = 2});
  CHECK(cell_number(result.fact("reached")) > 0.9 * graph.graph.vertex_count());
  CHECK(result.metrics.total().edges_scanned < graph.graph.edge_count());
}

TEST_CASE("many runs share the rounds, and each gets its own answer") {
  BlockGraph graph = partition(generate({"road", 10, 1}), {.blocks = 12});
  provide(graph, {.weights = true});
  Programs programs;
  std::vector<std::string> expected;
  for (int i = 0; i < 9; ++i) {
    const std::string name = std::array{"bfs", "sssp", "ppr"}[i % 3];
    const Arguments arguments{{"source", std::to_string(i * 50)}};
    programs.push_back(bind_program(find_program(name), arguments, &graph).program);
    expected.push_back(table_text(run(graph, name, arguments)));
  }
  for (const Transport transport : {Transport::threads, Transport::processes}) {
    const auto results =
        run_programs(graph, programs, {.workers = 3, .transport = transport, .capacity = 4});
    for (std::size_t i = 0; i < results.size(); ++i) CHECK(table_text(results[i]) == expected[i]);
  }
}

struct Faulty : Program<int> {
  static constexpr bool order_free = true;
  std::string fault;
  explicit Faulty(Params& p) : fault{p.text("fault", "what goes wrong")} {}

  void compute(Step& step) const {
    if (step.block().index % 2 == 1) fault == "echo" ? step.send(Vertex{0}, 1) : step.again();
    if (step.block().index != 3 || step.round() != 2) return;
    if (fault == "throw") throw std::logic_error{"out of cheese"};
    if (fault == "die") std::raise(SIGKILL);
    if (fault == "freeze") std::raise(SIGSTOP);
    if (fault == "stray") step.send(Address{9, 9}, 1);
  }
};

TEST_CASE("a fault ends the run, names its cause and leaves no process") {
  BlockGraph graph = partition(path_of(40), {.method = "range", .blocks = 4});
  const auto fail = [&](const char* fault, Transport transport, std::uint64_t max_rounds = 0) {
    return run<Faulty>(graph, {{"fault", fault}},
                       {.workers = 3, .transport = transport, .max_rounds = max_rounds});
  };
  for (const Transport transport : {Transport::threads, Transport::processes}) {
    CHECK_REFUSED(RunError, fail("throw", transport),
                  "the program failed in block 3, round 2: out of cheese");
    CHECK_REFUSED(RunError, fail("stray", transport), "does not exist");
    CHECK_REFUSED(RunError, fail("none", transport, 50),
                  "limit of 50 rounds, with 2 blocks still active: 1, 3");
    CHECK_REFUSED(RunError, fail("echo", transport, 50), "2 blocks still active: 1, 3");
  }
  CHECK_REFUSED(RunError, fail("die", Transport::processes), "was killed by signal 9");
  CHECK_REFUSED(RunError, fail("freeze", Transport::processes), "has been stopped");
  CHECK(waitpid(-1, nullptr, WNOHANG) == -1);
}

}  // namespace
}  // namespace blockgraph::tests
