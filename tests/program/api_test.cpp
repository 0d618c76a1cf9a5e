#include "blockgraph/testing.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

const TestGraph square{.edges = {{"a", "b"}, {"b", "c"}, {"c", "d"}, {"d", "a"}, {"a", "c"}},
                       .blocks = {{"a"}, {}, {"b", "d"}, {"c"}}};

struct Greeting {
  std::string text;
  std::vector<Id> senders;
};

/// Values and messages of variable length, block state, totals, and a parameter.
struct Greet : Program<std::vector<std::string>, Greeting, int, int> {
  std::string word;
  explicit Greet(Params& p) : word{p.text("word", "what to say", "hi")} {}

  void compute(Step& step) const {
    ++step.state();
    for (const auto& [v, greeting] : step.inbox()) {
      step.values()[v].push_back(greeting.text + std::to_string(rank(greeting.senders.at(0))) +
                                 "/" + std::to_string(step.total() + step.state()));
      std::ranges::sort(step.values()[v]);
    }
    if (step.round() > 0) return;
    for (const Vertex v : step.graph().owned()) {
      for (const Vertex next : step.graph().neighbours(v))
        step.send(step.id(next), {word, {step.id(v)}});
      step.add(10);
    }
  }
  void report(Report<Value>& out) const {
    out.column("count", [](const Value& all) { return all.size(); });
    out.column("last", [](const Value& all) { return all.back(); });
  }
};

TEST_CASE("vectors, strings, state and totals work on every transport") {
  const std::string expected = "a=1,yo3/42 b=1,yo0/42 c=2,yo1/42 d=1,yo2/42";
  CHECK(table_text(run_test<Greet>(square, {{"word", "yo"}})) == expected);
  BlockGraph graph = cut_as_listed(square);
  for (const Transport transport : {Transport::threads, Transport::processes}) {
    const Result result =
        run<Greet>(graph, {{"word", "yo"}}, {.workers = 3, .transport = transport});
    CHECK(table_text(result) == expected);
    CHECK(result.values<std::vector<std::string>>()[2][0] == "yo0/42");
  }
  CHECK_REFUSED(UsageError, run_test<Greet>(square, {{"wrod", "yo"}}), "Did you mean 'word'?");
}

struct Tolls : Program<double> {
  Attribute toll;
  Attribute rate;
  explicit Tolls(Params& p) : toll{p.edge_attribute("toll")}, rate{p.vertex_attribute("rate")} {}

  void compute(Step& step) const {
    const View graph = step.graph();
    for (const Vertex v : graph.owned()) {
      for (const Edge e : graph.edges_from(v))
        step.values()[v] += toll.number(graph.row(e)) * rate.number(step.id(e.target));
    }
  }
};

TEST_CASE("programs read the attributes of edges and of vertices, ghosts included") {
  const Sandbox box;
  const GraphOptions options{
      .directed = false,
      .read = {.vertices = box.write("v.csv", "id;rate\na;1\nb;0,5\nc;100\n"),
               .all_attributes = true}};
  BlockGraph graph = partition(
      load(box.write("e.csv", "from,to,toll\na,b,2\nb,a,2\nb,c,3\n"), options), {.blocks = 3});
  CHECK(table_text(run<Tolls>(graph)) == "a=1 b=302 c=1.5");
  CHECK_FALSE(check_program(entry_for<Tolls>(), {}, {.trials = 20}));
}

struct Countdown : Program<std::uint64_t> {
  void compute(Step& step) const {
    for (const Vertex v : step.round() == 0
                              ? std::vector<Vertex>(step.block().owned > 0, 0)
                              : std::vector(step.resumed().begin(), step.resumed().end())) {
      ++step.values()[v];
      step.again(v);
    }
    if (step.round() == 4 && step.block().index == 3) step.stop();
  }
};

TEST_CASE("again keeps a vertex active until one block stops the run") {
  CHECK(table_text(run_test<Countdown>(square)) == "a=5 b=5 c=5 d=0");
}

struct ReadsUnasked : Program<int> {
  void compute(Step& step) const { step.reversed(); }
};

TEST_CASE("a view that was not asked for names the declaration that it needs") {
  CHECK_REFUSED(RunError, run_test<ReadsUnasked>(square), "needs{.in_edges = true}");
}

}  // namespace
}  // namespace blockgraph::tests
