#include <set>

#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

TEST_CASE("every partitioner is repeatable, and its reported quality can be recomputed") {
  for (const std::string& method : partitioner_names()) {
    for (const BlockIndex blocks : {1, 2, 13, 3000}) {
      const Graph graph = generate({"social", 10, 4});
      BlockGraph cut = partition(graph, {.method = method, .blocks = blocks});
      CHECK(std::ranges::equal(cut.positions,
                               partition(graph, {.method = method, .blocks = blocks}).positions));
      REQUIRE(cut.blocks.size() == blocks);
      std::uint64_t cut_edges = 0;
      std::set<Id> boundary;
      for (std::size_t row = 0; row < graph.edge_count(); ++row) {
        if (cut.address(graph.sources[row]).block == cut.address(graph.targets[row]).block)
          continue;
        ++cut_edges;
        boundary.insert({graph.sources[row], graph.targets[row]});
      }
      CHECK(cut.quality.cut_edges == cut_edges);
      CHECK(cut.quality.boundary_vertices == boundary.size());
    }
  }
}

TEST_CASE("contracting first keeps the cut near plain METIS's, and the blocks balanced") {
  for (const char* family : {"road", "mesh", "social"}) {
    CAPTURE(family);
    const Graph graph = generate({family, 16, 2});
    BlockGraph quick = partition(graph, {.method = "metis", .blocks = 8});
    provide(quick, {});
    CHECK(quick.quality.cut_edges <
          1.5 * static_cast<double>(
                    partition(graph, {.method = "metis-full", .blocks = 8}).quality.cut_edges));
    CHECK(quick.edge_imbalance() < 1.1);
  }
}

TEST_CASE("a road map gets many small blocks, and a small world one for each worker") {
  CHECK(partition(generate({"road", 18, 1}), {.workers = 2}).blocks.size() == 16);
  CHECK(partition(generate({"social", 17, 1}), {.workers = 2}).blocks.size() == 2);
}

}  // namespace
}  // namespace blockgraph::tests
