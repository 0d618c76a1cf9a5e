#include <numeric>
#include <set>

#include "blockgraph/graph/fingerprint.hpp"
#include "blockgraph/support/random.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

/// With the coordinates that `2d` needs.
Graph on_a_map(Graph graph) {
  Random random{5};
  for (const char* axis : {"x", "y"}) {
    Buffer<std::uint32_t> codes;
    for (std::uint32_t v = 0; v < graph.vertex_count(); ++v) codes.push_back(random.below(50));
    graph.vertex_attributes.push_back({axis, {.count = 50}, std::move(codes)});
  }
  return graph;
}

double imbalance_of(const std::vector<double>& loads) {
  return std::ranges::max(loads) * static_cast<double>(loads.size()) /
         std::accumulate(loads.begin(), loads.end(), 0.0);
}

/// What a report says of a partition, from the assignment alone.
struct Measures {
  std::uint64_t cut_edges = 0;
  std::uint64_t boundary_vertices = 0;
  double vertex_imbalance = 0;
  double edge_imbalance = 0;
  double replication_factor = 0;

  Measures(const Graph& graph, const Assignment& assignment) {
    std::vector<double> vertices(assignment.blocks);
    std::vector<double> arcs(assignment.blocks);
    std::vector<std::set<BlockIndex>> holders;
    for (const BlockIndex owner : assignment.block_of) {
      ++vertices[owner];
      holders.push_back({owner});
    }
    for (std::size_t row = 0; row < graph.edge_count(); ++row) {
      const std::uint32_t u = rank(graph.sources[row]);
      const std::uint32_t v = rank(graph.targets[row]);
      const auto& placed = assignment.block_of_edge;
      const BlockIndex from = placed ? (*placed)[row] : assignment.block_of[u];
      const BlockIndex to = placed ? from : assignment.block_of[v];
      cut_edges += from != to ? 1 : 0;
      ++arcs[from];
      arcs[to] += graph.directed() || u == v ? 0 : 1;
      holders[u].insert(to);
      holders[v].insert(from);
    }
    for (const auto& blocks : holders) {
      boundary_vertices += blocks.size() > 1 ? 1 : 0;
      replication_factor += static_cast<double>(blocks.size()) / graph.vertex_count();
    }
    vertex_imbalance = imbalance_of(vertices);
    edge_imbalance = imbalance_of(arcs);
  }
};

Measures measures(const Graph& graph, const PartitionOptions& options) {
  const BlockGraph cut = partition(graph, options);
  return {cut.graph, cut.assignment()};
}

TEST_CASE("every partitioner is repeatable, and its reported quality can be recomputed") {
  for (const Graph& graph :
       {on_a_map(generate({"social", 10, 4})), on_a_map(generate({"lognormal", 7, 4}))}) {
    for (const std::string& method : partitioner_names()) {
      for (const BlockIndex blocks : {1, 2, 13, 1500}) {
        if (method == "file") continue;
        INFO(method, " into ", blocks);
        BlockGraph cut = partition(graph, {.method = method, .blocks = blocks});
        CHECK(fingerprint(cut) ==
              fingerprint(partition(graph, {.method = method, .blocks = blocks})));
        REQUIRE(cut.blocks.size() == blocks);
        provide_for_store(cut);
        const Measures expected{cut.graph, cut.assignment()};
        CHECK(cut.quality.cut_edges == expected.cut_edges);
        CHECK(cut.quality.boundary_vertices == expected.boundary_vertices);
        CHECK(cut.vertex_imbalance() == doctest::Approx(expected.vertex_imbalance));
        CHECK(cut.edge_imbalance() == doctest::Approx(expected.edge_imbalance));
        CHECK(cut.replication_factor() == doctest::Approx(expected.replication_factor));
      }
    }
  }
}

TEST_CASE("each method keeps the balance that it promises") {
  for (const char* family : {"kron", "road"}) {
    const Graph graph = on_a_map(generate({family, 12, 3}));
    for (const BlockIndex blocks : {3, 16}) {
      INFO(family, " into ", blocks);
      for (const char* method : {"bhp", "ecbhp"}) {
        for (const bool ranges : {false, true})
          CHECK(measures(graph,
                         {.method = method, .blocks = blocks, .inputs = {.range_buckets = ranges}})
                    .edge_imbalance <= 1.05);
      }
      CHECK(measures(graph, {.method = "hdrf", .blocks = blocks}).edge_imbalance <= 1.05);
      for (const char* method : {"sample", "2d", "voronoi"})
        CHECK(measures(graph, {.method = method, .blocks = blocks}).vertex_imbalance <= 1.1);
    }
  }
  CHECK(
      partition(generate({"road", 17, 1}), {.method = "sample", .blocks = 5}).vertex_imbalance() <=
      1.1);
}

TEST_CASE("methods that look at edges cut a road map far less than hashing") {
  const Graph graph = generate({"road", 14, 3});
  const auto hashed = measures(graph, {.method = "hash", .blocks = 4}).cut_edges;
  CHECK(measures(graph, {.method = "voronoi", .blocks = 4}).cut_edges < hashed / 5);
  CHECK(measures(graph, {.method = "ecbhp", .blocks = 4, .inputs = {.range_buckets = true}})
            .cut_edges < hashed / 4);
  CHECK(measures(graph, {.method = "ecbhp", .blocks = 4}).cut_edges < hashed);
}

TEST_CASE("a partitioner's answer is checked") {
  const Graph graph = parse_graph("g.txt", "1 2\n");
  const auto answering = [&](BlockIndex blocks, std::size_t vertices, BlockIndex block) {
    return checked_assignment(
        {"mine", "", [=](const auto&) { return Assignment{blocks, {vertices, block}}; }},
        {graph, 2});
  };
  CHECK(answering(2, 2, 1).block_of[0] == 1);
  CHECK_REFUSED(RunError, answering(3, 2, 1), "'mine' made 3 blocks, where 2 were asked for");
  CHECK_REFUSED(RunError, answering(2, 1, 1), "placed 1 vertices, but the graph has 2");
  CHECK_REFUSED(RunError, answering(2, 2, 2), "in block 2, but its blocks are 0 to 1");
}

TEST_ON_DATA("hdrf replicates less than half as much as random placement on email-Enron") {
  const Graph graph = load(data_folder() / "real/social/email-Enron.txt.gz", {.directed = false});
  Assignment scattered{30, {graph.vertex_count(), 0}, Buffer<BlockIndex>{graph.edge_count()}};
  Random random{1};
  for (std::size_t row = 0; row < graph.edge_count(); ++row) {
    scattered.block_of[rank(graph.sources[row])] = scattered.block_of[rank(graph.targets[row])] =
        (*scattered.block_of_edge)[row] = random.below(30);
  }
  CHECK(measures(graph, {.method = "hdrf", .blocks = 30}).replication_factor <
        Measures{graph, scattered}.replication_factor / 2);
}

TEST_CASE("contracting first keeps the cut near plain METIS's, and the blocks balanced") {
  for (const char* family : {"road", "mesh", "social"}) {
    CAPTURE(family);
    const Graph graph = generate({family, 16, 2});
    BlockGraph quick = partition(graph, {.method = "metis", .blocks = 8});
    provide(quick, {});
    CHECK(quick.quality.cut_edges <
          1.25 * static_cast<double>(
                     partition(graph, {.method = "metis-full", .blocks = 8}).quality.cut_edges));
    CHECK(quick.edge_imbalance() < 1.1);
  }
}

TEST_CASE("metis keeps both vertices and edges even on power-law graphs") {
  for (const char* family : {"kron", "social"}) {
    for (const BlockIndex blocks : {2, 16}) {
      const Measures found = measures(generate({family, 14, 6}), {.blocks = blocks});
      CHECK(found.vertex_imbalance < 1.05);
      CHECK(found.edge_imbalance < 1.05);
    }
  }
}

TEST_CASE("a road map gets many small blocks, and a small world one for each worker") {
  CHECK(partition(generate({"road", 18, 1}), {.workers = 2}).blocks.size() == 16);
  CHECK(partition(generate({"social", 17, 1}), {.workers = 2}).blocks.size() == 2);
}

}  // namespace
}  // namespace blockgraph::tests
