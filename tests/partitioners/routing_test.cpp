#include "partitioners/common/routing.hpp"

#include <map>
#include <set>

#include "blockgraph/graph/builder.hpp"
#include "blockgraph/support/random.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

/// Some rows, with only the ids that they mention.
Graph share_of(const Graph& graph, std::size_t first, std::size_t last) {
  GraphBuilder builder{graph.direction};
  for (std::size_t row = first; row < last; ++row)
    builder.add_edge(graph.ids.text(rank(graph.sources[row])),
                     graph.ids.text(rank(graph.targets[row])));
  return builder.build();
}

template <class T>
T over_the_wire(const T& value) {
  Bytes bytes;
  encode(bytes, value);
  return Decoder{bytes}.read<T>();
}

TEST_CASE("readers of shares arrive at the table that one machine makes") {
  const Graph numbered = generate({"road", 14, 2});
  // The last share alone has a text, which changes the order of all ids.
  GraphBuilder mixed{Direction::directed};
  for (int i = 0; i < 9000; ++i) mixed.add_edge(i, (i * 7) % 9000);
  for (const Graph& graph : {numbered, mixed.add_edge(1, "one").build()}) {
    for (const std::string method : {"hash", "sample", "bhp", "ecbhp"}) {
      CAPTURE(method);
      const Router& router = *find_partitioner(method).router;
      const RoutePlan plan{.blocks = 2, .readers = 3, .seed = 9};
      Summary sum;
      for (const unsigned reader : {1, 2, 0}) {
        const Graph share =
            share_of(graph, graph.edge_count() * reader / 3, graph.edge_count() * (reader + 1) / 3);
        sum = std::move(sum) + over_the_wire(router.summarize({share, reader}, plan));
      }
      const RouteTable table = over_the_wire(router.tabulate(sum, plan));
      const Assignment whole = find_partitioner(method).assign({graph, 2, 3, 9});
      std::size_t agreed = 0;
      for (std::uint32_t v = 0; v < graph.vertex_count(); ++v)
        agreed += table.route(graph.ids.text(v)) == whole.block_of[v] ? 1 : 0;
      CHECK(agreed == graph.vertex_count());
    }
  }
}

TEST_CASE("sample keeps each site's pages in one block") {
  GraphBuilder builder{Direction::directed};
  Random random{3};
  for (int site = 0; site < 600; ++site) {
    for (std::uint32_t page = 1 + random.below(120); page > 0; --page)
      builder.add_vertex("https://www." + std::to_string(site) + ".example/" +
                         std::to_string(page));
  }
  const BlockGraph cut = partition(builder.build(), {.method = "sample", .blocks = 6});
  std::map<std::string, std::set<BlockIndex>> blocks_of_site;
  for (std::uint32_t v = 0; v < cut.graph.vertex_count(); ++v) {
    const std::string url = cut.graph.ids.text(v);
    blocks_of_site[url.substr(0, url.rfind('/'))].insert(cut.address(id_at(v)).block);
  }
  CHECK(std::ranges::count_if(blocks_of_site,
                              [](const auto& site) { return site.second.size() == 1; }) == 600);
  CHECK(cut.vertex_imbalance() <= 1.1);
}

TEST_CASE("bhp gives a block to the worker that read most of it") {
  for (const auto& [first, second] : {std::pair{"a", "b"}, {"b", "a"}}) {
    GraphBuilder builder{Direction::directed};
    for (const char* hub : {first, second}) {
      for (int i = 0; i < 10; ++i) builder.add_edge(hub, i);
    }
    const BlockGraph cut = partition(builder.build(), {.method = "bhp", .blocks = 2, .workers = 2});
    CHECK(cut.address(id_at(*cut.graph.ids.find(first))).block == 0);
    CHECK(cut.address(id_at(*cut.graph.ids.find(second))).block == 1);
  }
}

}  // namespace
}  // namespace blockgraph::tests
