// Ranks here are threads that swap batches in memory. cli/cluster_test.sh has real ones.
#include <barrier>
#include <thread>

#include <fmt/core.h>

#include "blockgraph/io/write_graph.hpp"
#include "blockgraph/job/job_terms.hpp"
#include "blockgraph/support/random.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

class ThreadRanks final : public Ranks {
 public:
  struct Table {
    explicit Table(unsigned size) : batches(size), barrier{size} {}
    std::vector<std::vector<Bytes>> batches;
    std::barrier<> barrier;
    std::atomic<bool> has_failed = false;
  };

  ThreadRanks(Table& table, unsigned own) : table_{table} {
    rank = own;
    size = static_cast<unsigned>(table.batches.size());
    first_workers.resize(size + 1);
    std::ranges::iota(first_workers, 0);
  }

  void exchange(std::vector<Bytes>& batches) override {
    table_.batches[rank] = std::exchange(batches, std::vector<Bytes>(size));
    table_.barrier.arrive_and_wait();
    if (table_.has_failed) throw RunError{"another rank failed"};
    for (unsigned from = 0; from < size; ++from) batches[from].swap(table_.batches[from][rank]);
    table_.barrier.arrive_and_wait();
  }

 private:
  Table& table_;
};

/// Returns the message of the first failure, if there is one.
std::string on_ranks(unsigned size, const std::function<void(Ranks&)>& body) {
  ThreadRanks::Table table{size};
  std::string failure;
  std::vector<std::jthread> threads;
  for (unsigned rank = 0; rank < size; ++rank) {
    threads.emplace_back([&, rank] {
      try {
        ThreadRanks ranks{table, rank};
        body(ranks);
      } catch (const Error& error) {
        if (!table.has_failed.exchange(true)) failure = error.what();
      }
      table.barrier.arrive_and_drop();
    });
  }
  threads.clear();
  return failure;
}

/// The ranks' blocks must be those that one machine cuts, given the same assignment.
PartitionQuality check_shards(const GraphSource& source, const std::string& method, unsigned size) {
  INFO(source.paths[0].string(), " by ", method, " on ", size);
  const Graph whole = load(source);
  const Needs needs{.weights = whole.weighted(), .in_edges = true};
  BoundProgram program = bind_program(find_program("wcc"), {}, nullptr);
  std::const_pointer_cast<AnyProgram>(program.program)->needs = needs;
  std::vector<BlockGraph> shards(size);
  std::vector<Terms> terms(size);
  CHECK(on_ranks(size, [&](Ranks& ranks) {
          Prepared prepared = prepare_share(source, {method, 7}, [](Graph&) {}, ranks);
          prepared.shard->provide(prepared.graph, needs);
          terms[ranks.rank] = graph_terms(prepared.graph, program, ranks);
          shards[ranks.rank] = std::move(prepared.graph);
        }).empty());

  BlockGraph expected = cut_into_blocks(whole, shards[0].assignment(), method);
  provide(expected, needs);
  Ranks alone;
  CHECK(disagreement(terms[0], "here", graph_terms(expected, program, alone), "there")
            .value_or("")
            .empty());
  CHECK(shards[0].quality.cut_edges == expected.quality.cut_edges);
  CHECK(shards[0].edge_imbalance() == expected.edge_imbalance());
  for (const Block& block : expected.blocks) {
    const Block& found = shards[block.index % size].blocks[block.index];
    CHECK(std::ranges::equal(found.owners, block.owners));
    CHECK(std::ranges::equal(found.copies, block.copies));
    CHECK(std::ranges::equal(found.copy_offsets, block.copy_offsets));
  }
  return expected.quality;
}

std::filesystem::path written(const std::filesystem::path& path, const Recipe& recipe) {
  OutputFile file{path};
  write_graph(load({.recipe = recipe}), graph_format(path), file);
  file.commit();
  return path;
}

/// With string ids, mirrored and parallel edges, and a weight that is real on one rank alone.
std::string people(const std::string& remark) {
  std::string text = "People\nfrom,to,weight,remark\n";
  Random random{3};
  for (int row = 0; row < 40000; ++row) {
    const std::uint32_t u = random.below(3000);
    text += fmt::format("\"p {}\",p {},{},{}\r\n", u, (u + 2995 + random.below(11)) % 3000,
                        row == 39000 ? 1.5 : random.below(3), row % 7 == 0 ? remark : "x");
  }
  return text;
}

TEST_CASE("ranks that each read a share get the blocks that one machine would") {
  const Sandbox box;
  unsigned size = 2;
  for (const char* name : {"g.txt", "g.gr", "g.mtx", "g.graph"})
    check_shards({{written(box / name, {"mesh", 13, 1})}}, "range", size++);

  box.write("people.csv", people("y"));
  box.write("spanning.csv", people("\"two\nlines\""));
  box.write("tiny.txt", "1 2\n2 007\n");
  box.shell("gzip -k people.csv && mkdir parts && cp people.csv.gz spanning.csv parts");
  for (const char* method : {"hash", "sample", "bhp", "ecbhp", "metis"})
    check_shards({{box / "people.csv"}}, method, 3);
  for (const char* name : {"spanning.csv", "people.csv.gz", "parts", "tiny.txt"})
    check_shards({{box / name}, {}, {.directed = true}}, "hash", 4);
  check_shards({{box / "people.csv"}, {}, {.filter = {"remark == x"}, .simplify = true}}, "hash",
               3);
}

TEST_CASE("ranks contract a graph together, and cut it about as well as one machine") {
  const Sandbox box;
  const GraphSource source{{written(box / "g.txt", {"road", 17, 1})}};
  const auto alone = partition(load(source), {"metis", 7}).quality.cut_edges;
  CHECK(check_shards(source, "metis", 4).cut_edges < 2 * alone);
}

TEST_CASE("a bad row in any rank's share is named by its line") {
  const Sandbox box;
  std::string text = people("y");
  text.insert(text.find('\n', text.size() * 4 / 5) + 1, "lonely\n");
  const GraphSource source{{box.write("people.csv", text)}};
  const std::string alone = message_of<InputError>([&] { load(source); });
  CHECK(alone.contains("lonely"));
  CHECK(on_ranks(3, [&](Ranks& ranks) { prepare_share(source, {"hash"}, [](Graph&) {}, ranks); }) ==
        alone);
}

}  // namespace
}  // namespace blockgraph::tests
