#include "blockgraph/io/store.hpp"

#include "blockgraph/job/run.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

constexpr const char* edges =
    "from,to,kind,weight,toll\na,b,road,1,5\nb,a,road,1,2\nb,c,rail,2,1\nc,d,road,2.5,1\nd,a,road,"
    "9,1\n";

std::string answer(const std::filesystem::path& path, const GraphOptions& options,
                   const RunOptions& how = {}) {
  BlockGraph graph = prepare({{path}, {}, options}, {}).graph;
  return std::to_string(graph.graph.edge_count()) + ": " +
         table_text(run(graph, "sssp", {{"source", "b"}}, how));
}

std::filesystem::path store_of(const Sandbox& box, GraphOptions options = {}) {
  options.read.all_attributes = true;
  BlockGraph graph =
      partition(load(box.write("g.csv", edges), options), {.method = "hash", .blocks = 3});
  write_store(graph, box / "g.blocks");
  return box / "g.blocks";
}

TEST_CASE("a store answers exactly as its text does") {
  const Sandbox box;
  for (const std::optional<bool> stored_as : {std::optional<bool>{}, {true}, {false}}) {
    const auto store = store_of(box, {.directed = stored_as});
    for (const bool directed : {false, true}) {
      for (GraphOptions options : {GraphOptions{},
                                   {.filter = {"kind == road"}},
                                   {.simplify = true},
                                   {.filter = {"weight < 9"}, .read = {.weight = "toll"}}}) {
        options.directed = directed;
        CHECK(answer(store, options, {.workers = 5}) == answer(box / "g.csv", options));
      }
    }
  }
  CHECK_REFUSED(UsageError, answer(store_of(box), {}), "--directed or --undirected");
}

TEST_CASE("no change to one byte of a store can change an answer") {
  const Sandbox box;
  const std::string bytes = read_file(store_of(box, {.directed = true}));
  const std::string expected = answer(box / "g.blocks", {});
  std::size_t refused = 0;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    Buffer<char> damaged;
    damaged.append(bytes);
    damaged[at] ^= 0x10;
    try {
      BlockGraph graph = open_store(std::move(damaged), "g.blocks");
      const Result result = run(graph, "sssp", {{"source", "b"}}, {.workers = 1});
      REQUIRE("5: " + table_text(result) == expected);
    } catch (const InputError& error) {
      refused += std::string_view{error.what()}.find("g.blocks") != std::string_view::npos ? 1 : 0;
    }
  }
  CHECK(refused > bytes.size() / 3);
}

TEST_CASE("a short, foreign or newer store is refused by name") {
  const Sandbox box;
  std::string bytes = read_file(store_of(box));
  CHECK_REFUSED(InputError, open_store(box.write("cut.blocks", bytes.substr(0, bytes.size() - 1))),
                "cut.blocks is damaged");
  CHECK_REFUSED(InputError, open_store(box.write("text.blocks", "1 2\n")),
                "text.blocks is not a blockgraph store");
  bytes[12] = 99;
  CHECK_REFUSED(InputError, open_store(box.write("new.blocks", bytes)),
                "new.blocks has format version 99, which is newer");
}

// The fixture holds `edges`, directed, in three blocks. It must never be made again.
TEST_CASE("a store of format 1 opens whole") {
  const std::filesystem::path store = TESTS_FOLDER "/io/fixtures/format-1.blocks";
  check_whole_store(open_store(store));
  CHECK(answer(store, {}) == "5: a=1 b=0 c=2 d=4.5");
  CHECK(
      answer(store, {.directed = false, .filter = {"kind == road"}, .read = {.weight = "toll"}}) ==
      "4: a=2 b=0 c=4 d=3");
}

}  // namespace
}  // namespace blockgraph::tests
