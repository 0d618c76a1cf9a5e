// Strong components. A component is named by its least id.
//
// Each block first shrinks to an acyclic graph of nodes. Then, in each phase, the least of some
// random labels spreads forwards and backwards. A node that hears the same label both ways is in
// that label's component. The others are split by the pair that they heard, and later labels stay
// within each split, so about log n phases settle all. A last phase spreads the names.
#include <boost/sort/pdqsort/pdqsort.hpp>

#include "blocks/condensation.hpp"

namespace blockgraph {
namespace {

using Label = std::uint32_t;
using Pair = std::array<Label, 2>;  // Forwards, and backwards.

struct Wave {
  Label label;
  Pair split;
  std::uint32_t way;
};

struct Standing {
  Pair split{0, 1};
  Pair heard{};
  bool is_settled() const { return split[0] == split[1]; }
};

struct Nodes : Condensation {
  std::vector<Standing> standings;

  auto fields() { return std::tie(nodes, next, exits, standings); }
};

// A vertex's value is its node until the run finishes, and then its component.
struct Scc : Program<std::uint32_t, Wave, Nodes, std::uint64_t> {
  static constexpr Needs needs{.in_edges = true};
  static constexpr bool order_free = true;

  void compute(Step& step) const {
    Nodes& block = step.state();
    std::vector<std::uint32_t> stack;
    const auto spread = [&](std::uint32_t start, const Wave& wave) {
      const auto enter = [&](std::uint32_t n) {
        auto& [split, heard] = block.standings[n];
        const bool is_ghost = block.nodes[n].size == 0;
        if (!is_ghost &&
            (!block.nodes[n].open || split != wave.split || heard[wave.way] <= wave.label))
          return;
        heard[wave.way] = wave.label;
        stack.push_back(n);
      };
      for (enter(start); !stack.empty();) {
        const std::uint32_t n = stack.back();
        stack.pop_back();
        for (const auto other : block.next[wave.way][n]) enter(other);
        for (const Vertex v : block.exits[wave.way][n])
          wave.way == 0 ? step.send(v, wave) : step.publish(v, wave);
      }
    };
    auto waves = step.phase_begins() ? begin_phase(step) : std::vector<Letter<Wave>>{};
    for (const auto& [v, wave] : step.inbox()) {
      const std::uint32_t n = step.values()[v];
      if (block.nodes[n].size == 0 || wave.label < block.standings[n].heard[wave.way])
        waves.push_back({n, wave});
    }
    // With the least label first, each node changes at most once each way.
    boost::sort::pdqsort(waves.begin(), waves.end(), [](const auto& a, const auto& b) {
      return a.message.label < b.message.label;
    });
    for (const auto& [start, wave] : waves) spread(start, wave);
  }

  /// A one-to-one scramble of 31 bits. Large nodes go first, since their labels settle the most.
  static Label label_of(const Condensation::Node& node, Vertex owned) {
    Label label = rank(node.least);
    for (int i = 0; i < 2; ++i) label = (label ^ label >> 15) * 0x2c1b3c6d & INT32_MAX;
    return node.size > owned / 4 ? label : label | 1U << 31;
  }

  static std::vector<Letter<Wave>> begin_phase(Step& step) {
    Nodes& block = step.state();
    if (step.phase() == 0) block = {Condensation{step, step.values()}, {}};
    block.standings.resize(block.nodes.size());
    const bool naming = step.phase() > 0 && step.phase_total() == 0;
    std::vector<Letter<Wave>> waves;
    for (std::uint32_t n = 0; n < block.nodes.size(); ++n) {
      if (!block.nodes[n].open || block.nodes[n].size == 0) continue;
      Standing& standing = block.standings[n];
      if (step.phase() > 0 && !standing.is_settled()) standing.split = standing.heard;
      standing.heard = {UINT32_MAX, UINT32_MAX};
      if (naming) waves.push_back({n, {rank(block.nodes[n].least), standing.split, 0}});
      for (std::uint32_t way = 0; way < 2 && !standing.is_settled(); ++way) {
        waves.push_back({n, {label_of(block.nodes[n], step.block().owned), standing.split, way}});
      }
    }
    step.add(waves.size());
    if (!naming) step.next_phase();
    return waves;
  }

  void finish(Step& step) const {
    const Nodes& block = step.state();
    for (auto& n : step.values())
      n = block.nodes[n].open ? block.standings[n].heard[0] : rank(block.nodes[n].least);
  }

  void report(Report<Value>& out) const {
    out.groups("component", "components", [](Value v) { return id_at(v); });
  }
};

// Where every edge runs both ways, strong components are the connected ones.
const auto registered = register_program("scc", "strongly connected components", [](Params& p) {
  const bool undirected =
      p.graph() != nullptr && p.graph()->graph.direction == Direction::undirected;
  return undirected ? find_program("wcc").make(p) : make_program<Scc>(p);
});

}  // namespace
}  // namespace blockgraph
