#include <set>

#include <boost/graph/bellman_ford_shortest_paths.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <boost/graph/graph_concepts.hpp>

#include "blockgraph/graph/view.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

static_assert(sizeof(boost::IncidenceGraphConcept<View>) +
                  sizeof(boost::AdjacencyGraphConcept<View>) +
                  sizeof(boost::VertexListGraphConcept<View>) +
                  sizeof(boost::EdgeListGraphConcept<View>) >
              0);

TEST_CASE("blocks hold every arc once, and their ghosts and copies agree") {
  for (const char* family : {"road", "mesh", "lognormal"}) {
    BlockGraph cut = partition(generate({family, 9, 3}), {.method = "range", .blocks = 7});
    provide(cut, {.weights = true, .in_edges = true});
    const Graph& graph = cut.graph;
    std::multiset<std::tuple<Id, Id, double>> expected;
    for (std::size_t row = 0; row < graph.edge_count(); ++row) {
      expected.emplace(graph.sources[row], graph.targets[row], weight_at(graph.weights, row));
      if (!graph.directed())
        expected.emplace(graph.targets[row], graph.sources[row], weight_at(graph.weights, row));
    }
    for (const bool reversed : {false, graph.directed()}) {
      decltype(expected) found;
      for (const Block& block : cut.blocks) {
        std::uint64_t scanned = 0;
        const View view{block, reversed ? block.in : block.out, scanned};
        for (const Edge e : boost::make_iterator_range(edges(view))) {
          found.emplace(block.ids[reversed ? e.target : e.source],
                        block.ids[reversed ? e.source : e.target], view.weight(e));
        }
        for (const Vertex ghost : view.ghosts()) {
          const Address owner = block.address(ghost);
          REQUIRE(view.degree(ghost) == 0);
          REQUIRE(cut.address(block.ids[ghost]) == owner);
          REQUIRE(block.find(owner) == ghost);
          REQUIRE(std::ranges::count(cut.blocks[owner.block].copies_of(owner.vertex),
                                     Address{block.index, ghost}) == 1);
        }
      }
      CHECK((found == expected));
    }
  }
}

TEST_CASE("Boost's algorithms run on a block as it is") {
  BlockGraph cut = partition(parse_graph("g.txt", "0 1 4\n1 2 1\n0 2 9\n"), {.blocks = 1});
  provide(cut, {.weights = true});
  std::uint64_t scanned = 0;
  const View view{cut.blocks[0], cut.blocks[0].out, scanned};
  std::vector<double> distances(3);
  boost::dijkstra_shortest_paths(view, Vertex{0}, boost::distance_map(vertex_map(distances)));
  CHECK((distances == std::vector<double>{0, 4, 5}));
  CHECK(scanned == 6);
  boost::bellman_ford_shortest_paths(
      view, boost::root_vertex(Vertex{2}).distance_map(vertex_map(distances)));
  CHECK((distances == std::vector<double>{5, 1, 0}));
}

}  // namespace
}  // namespace blockgraph::tests
