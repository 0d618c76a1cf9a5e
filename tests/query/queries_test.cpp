#include <fmt/format.h>

#include "blockgraph/io/store.hpp"
#include "blockgraph/query.hpp"
#include "blockgraph/query/query_job.hpp"
#include "blockgraph/support/random.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

struct Bench : Sandbox {
  AnsweredJob done;

  /// Gives the answers' text, once they have passed the serial checker.
  std::string ask(const std::string& kind, const std::filesystem::path& graph,
                  const std::string& queries, Settings settings = {}) {
    settings.insert({{"query.kind", kind},
                     {"graph.path", graph.string()},
                     {"verify", "true"},
                     {"query.queries", write("queries.txt", queries).string()},
                     {"output", (*this / "answers.tsv").string()}});
    done = answer_job(make_job(settings));
    return read_file(settings["output"].values[0]);
  }
  std::string notes() const { return fmt::format("{}", fmt::join(done.oracle->notes, "; ")); }
  std::uint64_t touched() const { return done.oracle->outcome.result->metrics.total().touched; }
};

bool has(const std::string& text, const std::string& part) { return text.contains(part); }

/// Queries in a row share their start, which spares the checker.
std::string random_pairs(const Names& ids, int starts, int goals, Random& random) {
  std::string text;
  for (int i = 0; i < starts; ++i) {
    const std::string start = ids.text(random.below(ids.count));
    for (int j = 0; j < goals; ++j) text += start + " " + ids.text(random.below(ids.count)) + "\n";
  }
  return text;
}

const std::map<std::string, std::vector<const char*>> methods{
    {"hops", {"bfs", "bibfs", "hub2", "boundary"}},
    {"path", {"dijkstra", "bidijkstra", "boundary"}},
    {"reach", {"bibfs", "labels"}}};

/// Most edges are local, so that blocks have insides. It has loops, parallel edges and ties.
std::string random_graph(int style, Random& random) {
  const std::uint32_t size = 2 + random.below(150);
  std::string text;
  for (std::uint32_t left = size / 2 + random.below(3 * size); left > 0; --left) {
    const std::uint32_t from = random.below(size);
    const std::uint32_t to =
        random.chance(0.04) ? random.below(size) : (from + size + random.below(5) - 2) % size;
    const std::array weights{
        std::to_string(random.below(3)), std::to_string(1 + random.below(1000)),
        std::to_string(random.below(4'000'000'000)), std::to_string(random.bits() >> 2),
        fmt::format("{:.3f}", random.unit())};
    text += fmt::format("{} {} {}\n", from, to, weights.at(style));
  }
  return text;
}

Settings random_way_to_run(Random& random) {
  const auto one_of = [&](std::initializer_list<const char*> all) {
    return all.begin()[random.below(all.size())];
  };
  return {{"partition.method", one_of({"range", "range", "range", "hash", "metis", "hdrf"})},
          {"partition.blocks", one_of({"1", "2", "5", "9"})},
          {"workers", one_of({"1", "1", "2", "3"})},
          {"transport", one_of({"threads", "threads", "threads", "processes"})},
          {"schedule", one_of({"eager", "lockstep"})},
          {"query.capacity", one_of({"1", "7", "64", "1000"})}};
}

TEST_CASE(
    "every method agrees with the serial checker, and finds the same route however it is run") {
  Bench bench;
  for (int seed = 0; seed < 20; ++seed) {
    Random random{static_cast<std::uint64_t>(seed)};
    const auto graph = bench.write("graph.txt", random_graph(seed % 5, random));
    const std::string queries = random_pairs(load(graph).ids, 8, 8, random);
    const bool sums_are_exact = seed % 5 != 4;
    for (const auto& [kind, its_methods] : methods) {
      std::map<bool, std::string> first;
      for (const std::string method : its_methods) {
        for (const bool paths : {false, true}) {
          if (paths && kind == "reach") continue;
          Settings settings = random_way_to_run(random);
          settings.insert(
              {{"query.method", method}, {"graph.directed", seed % 2 == 0 ? "true" : "false"}});
          if (paths) settings["query.paths"] = "true";
          if (method == "hub2")
            settings["query.hubs"] = std::to_string(1 + random.below(seed % 3 == 0 ? 100 : 6));
          if (method == "boundary" && random.chance(0.5))
            settings["query.index_memory"] = std::to_string(1 + random.below(3000));
          CAPTURE(seed);
          CAPTURE(method);
          const std::string answers = bench.ask(kind, graph, queries, settings);
          CHECK(bench.done.tally.answered() == 64);
          if (sums_are_exact) CHECK(answers == first.emplace(paths, answers).first->second);
        }
      }
    }
  }
}

// 1 -100- 2 -100- 3      The blocks are the rows.
// |               |
// 4 --1-- 5 --1-- 6
const char* const detour = "# undirected\n1 2 100\n2 3 100\n1 4 1\n4 5 1\n5 6 1\n6 3 1\n";

TEST_CASE("the boundary index is exact when the best route leaves a block and returns") {
  Bench bench;
  for (const auto& [memory, holds] : {std::pair{"1M", "a table"}, {"40", "shortcuts"}}) {
    CHECK(bench.ask("path", bench.write("graph.txt", detour), "1 3\n",
                    {{"query.method", "boundary"},
                     {"query.paths", "true"},
                     {"query.index_memory", memory},
                     {"partition.method", "range"},
                     {"partition.blocks", "2"}}) ==
          "from\tto\tdistance\tpath\n1\t3\t4\t1 4 5 6 3\n");
    CHECK(has(bench.notes(), holds));
  }
}

TEST_CASE("the default method suits the number of queries, and an index keeps to its budget") {
  Bench bench;
  Random random{1};
  const auto store = bench / "roads.blocks";
  BlockGraph roads = partition(load(GraphSource{.recipe = Recipe{"road", 14, 1}}), {.blocks = 16});
  write_store(roads, store);
  const std::string many = random_pairs(roads.graph.ids, 10, 30, random);

  bench.ask("path", store, "1 2\n");
  CHECK(bench.done.oracle->method == "bidijkstra");
  CHECK(bench.touched() < 100);
  bench.ask("path", store, many, {{"query.method", "bidijkstra"}});
  const std::uint64_t searched = bench.touched();
  bench.ask("path", store, many, {{"query.index_memory", "200K"}});
  CHECK(bench.done.oracle->method == "boundary");
  CHECK(bench.done.oracle->index_bytes <= 200'000);
  CHECK(bench.touched() < searched / 2);
  bench.ask("path", store, many);
  CHECK(bench.touched() < searched / 50);
  bench.ask("path", store, "1 2\n");
  CHECK(bench.done.oracle->method == "boundary");
}

const std::map<std::string, const char*> indexed{
    {"hops", "hub2"}, {"path", "boundary"}, {"reach", "labels"}};

TEST_CASE("a store keeps an index, which serves only the graph that it was built for") {
  Bench bench;
  const auto store = bench / "graph.blocks";
  const auto prepare_store = [&](const std::string& edges) {
    BlockGraph graph = partition(load(bench.write("graph.txt", edges)), {"range", 2});
    write_store(graph, store);
  };
  for (const auto& [kind, method] : indexed) {
    const Settings settings{{"query.method", method}};
    prepare_store(detour);
    bench.ask(kind, store, "3 1\n", settings);
    CHECK(has(bench.notes(), "the store now keeps"));
    bench.ask(kind, store, "3 1\n", settings);
    CHECK(has(bench.notes(), "came from the store"));

    for (Settings other : {Settings{{"graph.directed", "true"}},
                           {{"graph.filter", "weight > 1"}},
                           {{"partition.blocks", "3"}}}) {
      other.insert(settings.begin(), settings.end());
      bench.ask(kind, store, "3 1\n", other);
      CHECK(has(bench.notes(), "is not kept"));
    }
    prepare_store(std::string{detour} + "1 3 2\n");
    bench.ask(kind, store, "3 1\n", settings);
    CHECK(has(bench.notes(), "the store now keeps"));
  }
}

TEST_CASE("stored indexes of version 1 are read") {
  Bench bench;
  std::filesystem::copy(TESTS_FOLDER "/query/fixtures/indexes-1.blocks", bench / "old.blocks");
  for (const auto& [kind, method] : indexed) {
    bench.ask(kind, bench / "old.blocks", "1 3\n1 6\n3 1\n2 5\n", {{"query.method", method}});
    CHECK(has(bench.notes(), "came from the store"));
    CHECK(bench.done.tally.answered() == 4);
  }
}

TEST_CASE("a file of queries reads the same however it was saved") {
  Bench bench;
  const auto graph = bench.write("graph.txt", detour);
  for (const char* text :
       {"1 3\n2 5", "\ufeffFrom,To\r\n1,3\r\n\r\n2,5\r\n", "# pairs\n1\t3\n2\t5\n",
        "sep=;\n1;3\n;\n2;5\n", "Trips\n\nto;note;from\n3;x;1\n5;;2\n",
        "source target\n\"1\" 3\n2  5\n", "SEP=;\n1;3\n2;5\n"}) {
    CAPTURE(text);
    CHECK(bench.ask("path", graph, text) == "from\tto\tdistance\n1\t3\t4\n2\t5\t102\n");
  }
  CHECK(bench.ask("path", graph, "") == "from\tto\tdistance\n");
  const auto words = bench.write("words.csv", "# directed\nsource,target\nfrom,to\nto,New York\n");
  CHECK(bench.ask("reach", words, "from,to\nto,from\n") ==
        "from\tto\treachable\nfrom\tto\ttrue\nto\tfrom\tfalse\n");
  CHECK(has(bench.ask("hops", words, "from,New York\n", {{"query.paths", "true"}}),
            "2\tfrom to \"New York\"\n"));
  CHECK(has(bench.ask("hops", words, "to,New York\n",
                      {{"query.paths", "true"}, {"output_format", "jsonl"}}),
            R"("distance":1,"path":["to","New York"]})"));
}

TEST_CASE("a bad query is named with its line, and the others are answered") {
  Bench bench;
  CHECK(bench.ask("hops", bench.write("graph.txt", detour), "1 3\n1 99\n\n7\n1 2 3\n2 5\n") ==
        "from\tto\tdistance\n1\t3\t2\n1\t99\tunknown_"
        "vertex\n7\t\tmalformed\n1\t2\tmalformed\n2\t5\t3\n");
  REQUIRE(bench.done.tally.problems.size() == 3);
  CHECK(has(bench.done.tally.problems[0], "queries.txt:2: '99' is not a vertex"));
  CHECK(has(bench.done.tally.problems[1], "queries.txt:4: a query is `from to`"));
}

/// Counts hops as a vertex program. It throws on its way to the least id, never ends on its way to
/// the second, and is wrong about the third.
struct Moody
    : VertexQuery<std::pair<Address, Id>, std::uint8_t, std::uint8_t, Nothing, std::uint64_t> {
  static Query read(const Question& question) { return {question.vertex(0), question.id(1)}; }
  static Mail<Message> start(const Query& query) { return {query.first, 1}; }
  void compute(auto& vertex, Messages /*messages*/) const {
    const Id goal = vertex.query().second;
    if (rank(goal) == 0) throw std::runtime_error{"not there"};
    if (rank(goal) == 1) return;
    vertex.vote_to_halt();
    if (std::exchange(vertex.value(), 1) == 1) return;
    if (vertex.id() != goal) return vertex.broadcast(1);
    vertex.found(vertex.superstep() + (rank(goal) == 2 ? 1 : 0));
    vertex.stop();
  }
  static std::vector<std::string> columns() { return {"distance"}; }
  static void report(Outcome& outcome, Answer& answer) { answer.row(outcome.findings.at(0)); }
};

TEST_CASE("a vertex query that throws or runs for ever ends alone, and a wrong one is caught") {
  register_kind(
      {"moody", "", pair_of_vertices(), make_vertex_query<Moody>, find_kind("hops").checker});
  Bench bench;
  const auto graph = bench.write("graph.txt", detour);
  for (const char* transport : {"threads", "processes"}) {
    CHECK(bench.ask("moody", graph, "1 6\n4 1\n4 2\n2 5\n",
                    {{"query.timeout", "1"},
                     {"transport", transport},
                     {"workers", "2"},
                     {"partition.blocks", "3"}}) ==
          "from\tto\tdistance\n1\t6\t3\n4\t1\tfailed\n4\t2\ttimed_out\n2\t5\t3\n");
    CHECK(has(bench.done.tally.problems.at(0), "not there"));
  }
  CHECK_REFUSED(VerificationError, bench.ask("moody", graph, "1 3\n"), "the distance is 2, not 3");
}

TEST_ON_DATA("queries agree with the serial checker on real graphs") {
  struct Case {
    const char* graph;
    const char* directed;
    const char* kind;
    const char* method;
    int goals;
  };
  Bench bench;
  Random random{1};
  for (const Case& one : {Case{"road/USA-road-d.BAY.gr.gz", "true", "path", "boundary", 200},
                          {"road/USA-road-d.BAY.gr.gz", "false", "path", "bidijkstra", 3},
                          {"mesh/wing.graph", "false", "hops", "bibfs", 20},
                          {"social/email-Enron.txt.gz", "false", "hops", "hub2", 200},
                          {"social/wiki-Vote.txt.gz", "true", "hops", "bfs", 200},
                          {"social/wiki-Vote.txt.gz", "true", "hops", "hub2", 200},
                          {"social/wiki-Vote.txt.gz", "true", "reach", "labels", 200}}) {
    const auto graph = data_folder() / "real" / one.graph;
    Settings settings{{"query.method", one.method}, {"graph.directed", one.directed}};
    if (std::string_view{one.kind} != "reach") settings["query.paths"] = "true";
    bench.ask(one.kind, graph, random_pairs(load(graph).ids, 10, one.goals, random), settings);
    CHECK(bench.done.tally.answered() == 10 * one.goals);
  }
}

}  // namespace
}  // namespace blockgraph::tests
