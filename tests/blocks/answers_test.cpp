#include <numeric>

#include "blockgraph/testing.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

TEST_CASE("a shorter route may leave the block and come back") {
  const TestGraph graph{.edges = {{1, 2}, {2, 3}, {3, 4}, {4, 5}, {1, 9}, {9, 4}, {7, 1}},
                        .blocks = {{1, 2, 3, 4, 5, 7}, {9}}};
  CHECK(table_text(run_test("bfs", graph, {{"source", "1"}, {"parents", "true"}})) ==
        "1=0, 2=1,1 3=2,2 4=2,9 5=3,4 7=inf, 9=1,1");
  CHECK(table_text(run_test("bfs", graph, {{"source", "7,4"}})) == "1=1 2=2 3=3 4=0 5=1 7=0 9=2");
}

TEST_CASE("parents never form a cycle over edges of zero weight") {
  const TestGraph graph{.edges = {{9, 2, 5}, {2, 1, 0}, {1, 3, 0}, {3, 2, 0}},
                        .blocks = {{9, 1}, {2, 3}},
                        .directed = false};
  CHECK(table_text(run_test("sssp", graph, {{"source", "9"}, {"parents", "true"}})) ==
        "1=5,2 2=5,9 3=5,2 9=0,");
}

TEST_CASE("integer distances are exact past 2^64, and weights that could overflow are refused") {
  const auto distances = [](const std::string& weight) {
    BlockGraph graph = partition(parse_graph(
        "g.txt", "# directed\n1 2 " + weight + "\n2 3 " + weight + "\n3 4 " + weight + "\n"));
    return run(graph, "sssp", {{"source", "1"}}).text("4");
  };
  CHECK(distances("4294967295") == "12884901885");
  CHECK(distances("9223372036854775807") == "27670116110564327421");
  CHECK_REFUSED(InputError, distances("1e308"), "overflow");
  CHECK_REFUSED(InputError, distances("-1"), "g.txt:2: the weight '-1' is negative");
  CHECK_REFUSED(InputError, distances("NaN"), "g.txt:2: the weight 'NaN' is not a finite number");
}

TEST_CASE("a forest takes negative weights, and breaks ties by the least ends") {
  const TestGraph graph{.edges = {{3, 2, 1}, {1, 3, 1}, {2, 1, 1}, {4, 3, -2}, {5, 5, 1}},
                        .blocks = {{1, 4}, {2, 5}, {3}}};
  const Result result = run_test("msf", graph);
  CHECK(table_text(result) == "1=, 2=1,1 3=1,1 4=3,-2 5=,");
  CHECK(cell_number(result.fact("weight")) == 0);
}

TEST_CASE("a minimum cut has the least capacity, and the fewest vertices on the sink's side") {
  const TestGraph graph{
      .edges = {{"s", "a", 2}, {"s", "b", 9}, {"a", "t", 2}, {"b", "c", 1.5}, {"c", "t", 7}},
      .blocks = {{"s", "c"}, {"a", "b", "t"}}};
  const Result result = run_test("mincut", graph, {{"source", "s"}, {"sink", "t"}});
  CHECK(table_text(result) == "a=source b=source c=sink s=source t=sink");
  CHECK(cell_number(result.fact("value")) == 3.5);
}

TEST_CASE("ppr's top rows come best first, with ties by id") {
  const TestGraph star{.edges = {{5, 3}, {5, 1}, {5, 2}}, .blocks = {{5, 3}, {1, 2}}};
  const Result result = run_test("ppr", star, {{"source", "5"}, {"top", "3"}});
  CHECK((result.chosen_rows == std::vector{id_at(3), id_at(0), id_at(1)}));
  CHECK(result.number("5") == doctest::Approx(1 / 1.85));
}

TEST_CASE("pagerank-delta needs fewer rounds than pagerank does for the same error") {
  for (const char* family : {"road", "mesh", "social"}) {
    CAPTURE(std::string{family});
    BlockGraph graph = partition(generate({family, 14, 1}), {.blocks = 4});
    const Result exact = run(graph, "pagerank", {{"iterations", "250"}});
    const auto error_of = [&](const Result& result) {
      return std::transform_reduce(exact.values<double>().begin(), exact.values<double>().end(),
                                   result.values<double>().begin(), 0.0, std::plus<>{},
                                   [](double a, double b) { return std::abs(a - b); });
    };
    const Result delta = run(graph, "pagerank-delta", {{"tolerance", "1e-6"}});
    CHECK(error_of(delta) <= 1e-6);
    CHECK(error_of(run(graph, "pagerank", {{"iterations", std::to_string(delta.metrics.rounds)}})) >
          error_of(delta));
  }
}

}  // namespace
}  // namespace blockgraph::tests
