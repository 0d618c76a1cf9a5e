// Blocks of low degree are read from their slots, and those with a hub from their lists.
#include <set>

#include "blockgraph/blockgraph.hpp"
#include "blockgraph/program/checker.hpp"
#include "blockgraph/support/random.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

/// A worn lattice, with some loops, parallel edges and hubs.
Graph lattice(Direction direction, double diagonals, Random& random) {
  constexpr std::uint32_t side = 70;
  GraphBuilder builder{direction};
  const auto add = [&](std::uint32_t u, std::uint32_t v, double chance) {
    for (bool is_added = random.chance(chance); is_added; is_added = random.chance(0.02))
      builder.add_edge(u, v % (side * side), random.below(20));
  };
  for (std::uint32_t v = 0; v < side * side; ++v) {
    builder.add_vertex(v);
    add(v, v + 1, v / side % 2 == 0 ? 0.99 : 0.5);
    add(v, v + side, 0.7);
    add(v, v + side + 1, diagonals);
    add(v, v, 0.01);
    for (std::uint32_t step = 0; v % 1900 == 50 && step < 3 * side; ++step) add(v, v + step, 0.6);
  }
  return builder.build();
}

TEST_CASE("sparse graphs get the serial answers, with slots of either width beside hubs") {
  Random random{4};
  std::set<std::uint32_t> widths;
  for (const Direction direction : {Direction::undirected, Direction::directed}) {
    for (const double diagonals : {0.1, 0.95}) {
      const Graph graph = lattice(direction, diagonals, random);
      for (const auto& [method, blocks] :
           {std::pair{"range", 1U}, {"range", 6U}, {"metis", 2U}, {"metis", 23U}, {"hash", 5U}}) {
        BlockGraph cut = partition(graph, {.method = method, .blocks = blocks});
        for (const std::string name : {"bfs", "sssp", "wcc", "pagerank", "triangles", "lcc"}) {
          const ProgramEntry entry = find_program(name);
          Arguments arguments;
          if (name == "bfs" || name == "sssp") arguments["source"] = "50";
          INFO(name, " with diagonals ", diagonals, " by ", std::string{method}, blocks);
          const Result result = run(cut, entry, arguments, {.workers = 1 + random.below(3)});
          Serial serial{cut.table(), bind_program(entry, arguments, &cut).params.declared()};
          CHECK(first_difference(find_checker(name)(serial, result), result).value_or("same") ==
                "same");
        }
        for (const Block& block : cut.blocks) widths.insert(block.out.width);
      }
    }
  }
  CHECK(widths.contains(4));
  CHECK(widths.contains(8));
}

/// Every hundredth vertex starts with a label of its own, and each edge adds `Stride`.
template <std::uint32_t Stride>
struct Spread : Program<std::uint32_t> {
  static constexpr std::uint32_t initial = unreached<std::uint32_t>;
  static constexpr bool order_free = true;
  static std::uint32_t key(std::uint32_t label) { return label; }
  static std::uint32_t first_label(Id id) { return rank(id) % 100 == 0 ? rank(id) % 23 : initial; }

  void compute(Step& step) const {
    Search search{step};
    for (Vertex v = 0; step.phase_begins() && v < step.block().owned; ++v)
      search.offer(v, first_label(step.id(v)));
    for (const auto [v, label] : step.inbox()) search.offer(v, label);
    for (const Vertex v : search.run([](std::uint32_t label, Unit) { return label + Stride; }))
      share(step, v, step.values()[v]);
  }
};

template <std::uint32_t Stride>
void check_spread(const Graph& graph) {
  using P = Spread<Stride>;
  std::vector<std::uint32_t> expected;
  while (expected.size() < graph.vertex_count())
    expected.push_back(P::first_label(id_at(expected.size())));
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (std::size_t row = 0; row < graph.edge_count(); ++row) {
      const std::uint32_t from = expected[rank(graph.sources[row])];
      std::uint32_t& to = expected[rank(graph.targets[row])];
      if (from == P::initial || from + Stride >= to) continue;
      to = from + Stride;
      has_changed = true;
    }
  }
  for (const BlockIndex blocks : {1, 9}) {
    BlockGraph cut = partition(graph, {.blocks = blocks});
    const Result result = run<P>(cut, {}, {.workers = 2, .schedule = Schedule::eager});
    CHECK(std::ranges::equal(result.values<std::uint32_t>(), expected));
  }
}

TEST_CASE("a search without weights is right whatever an edge adds to a label") {
  Random random{6};
  const Graph graph = lattice(Direction::directed, 0.3, random);
  check_spread<0>(graph);
  check_spread<1>(graph);
  check_spread<5>(graph);
}

}  // namespace
}  // namespace blockgraph::tests
