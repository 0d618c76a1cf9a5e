#include "blockgraph/io/store.hpp"

#include <set>

#include "blockgraph/graph/fingerprint.hpp"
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

std::filesystem::path store_of(const Sandbox& box, GraphOptions options = {},
                               const char* method = "hash") {
  options.read.all_attributes = true;
  BlockGraph graph =
      partition(load(box.write("g.csv", edges), options), {.method = method, .blocks = 3});
  write_store(graph, box / "g.blocks");
  return box / "g.blocks";
}

TEST_CASE("a store answers exactly as its text does") {
  const Sandbox box;
  for (const std::optional<bool> stored_as : {std::optional<bool>{}, {true}, {false}}) {
    const auto store = store_of(box, {.directed = stored_as}, stored_as ? "hdrf" : "hash");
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
      refused += std::string_view{error.what()}.contains("g.blocks") ? 1 : 0;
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

Array<char> bytes_from(std::string_view text) {
  Buffer<char> bytes;
  bytes.append(text);
  return bytes;
}

std::string extra_text(const BlockGraph& graph, const std::string& name) {
  const auto bytes = graph.extra(name);
  return bytes ? std::string{bytes->begin(), bytes->end()} : "(none)";
}

TEST_CASE("a fingerprint is the same in a store, and tells graphs and partitions apart") {
  const Sandbox box;
  const auto of = [](const std::string& text, BlockIndex blocks = 3) {
    return fingerprint(partition(parse_graph("g.csv", text), {.method = "hash", .blocks = blocks}));
  };
  CHECK(fingerprint(open_store(store_of(box))) == of(edges));
  const std::set prints{of("1,2,3\n2,3,4\n"),    of("1,2,3\n2,3,5\n"),
                        of("1,2,3\n1,3,4\n"),    of("1,2,3\n2,4,4\n"),
                        of("1,2,3\n2,3,4\n", 2), of("# directed\n1,2,3\n2,3,4\n")};
  CHECK(prints.size() == 6);
}

TEST_CASE("extra sections stay with exactly the blocks that they were made for") {
  const Sandbox box;
  std::filesystem::copy(TESTS_FOLDER "/io/fixtures/format-1.blocks", box / "old.blocks");
  for (const auto& store : {store_of(box, {.directed = true}), box / "old.blocks"}) {
    const std::uint64_t print = fingerprint(open_store(store));
    add_extra(store, print, "index", bytes_from("first"));
    add_extra(store, print, "other", bytes_from("second"));
    add_extra(store, print, "index", bytes_from("third"));
    CHECK_REFUSED(InputError, add_extra(store, print + 1, "index", {}), "has changed since");
    const BlockGraph graph = open_store(store);
    check_whole_store(graph);
    CHECK(fingerprint(graph) == print);
    CHECK(extra_text(graph, "index") + extra_text(graph, "other") == "thirdsecond");
    CHECK(prepare({{store}}, {.blocks = 2}).graph.extras.empty());
    CHECK(prepare({{store}, {}, {.simplify = true}}, {}).graph.extras.empty());

    std::string bytes = read_file(store);
    bytes[bytes.find("third")] = 'T';
    CHECK_REFUSED(InputError, open_store(bytes_from(bytes), "g").extra("index"),
                  "damaged in its section 'index'");
  }
}

TEST_CASE("a second writer waits for the first, but not for ever") {
  const Sandbox box;
  const auto store = store_of(box);
  std::optional<FileLock> first{store};
  CHECK_REFUSED(RunError, FileLock(store, std::chrono::seconds{0}),
                "another command is still writing it");
  first.reset();
  CHECK(FileLock{store, std::chrono::seconds{0}}.path() == store);
}

// Each fixture holds `edges`, directed, in three blocks. None may ever be made again.
TEST_CASE("a store of each format opens whole") {
  for (const std::filesystem::path store :
       {TESTS_FOLDER "/io/fixtures/format-1.blocks", TESTS_FOLDER "/io/fixtures/format-2.blocks"}) {
    check_whole_store(open_store(store));
    CHECK(answer(store, {}) == "5: a=1 b=0 c=2 d=4.5");
    CHECK(answer(store,
                 {.directed = false, .filter = {"kind == road"}, .read = {.weight = "toll"}}) ==
          "4: a=2 b=0 c=4 d=3");
  }
}

}  // namespace
}  // namespace blockgraph::tests
