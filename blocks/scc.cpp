// Strong components. A component is named by its least id.
//
// boost::strong_components shrinks each block to an acyclic graph of nodes. Then, in each phase,
// the least of some random labels spreads forwards and backwards. A node that hears the same label
// both ways is in that label's component. The others are split by the pair that they heard, and
// later labels stay within each split, so about log n phases finish all. A last phase spreads the
// names.
#include <boost/graph/strong_components.hpp>

#include "blockgraph/program.hpp"
#include "blockgraph/support/random.hpp"

namespace blockgraph {
namespace {

using Label = std::uint64_t;
using Pair = std::array<Label, 2>;  // Forwards, and backwards.

struct Node {
  Id least = no_id;
  std::uint32_t size = 0;
  bool open = false;  ///< Whether it lies on a path into the block and out again.
  Pair split{0, 1};
  Pair heard{};

  bool is_settled() const { return split[0] == split[1]; }
  /// Large nodes go first, since their labels settle the most.
  Label label() const {
    return Label(std::countl_zero(size)) << 56 | scramble(rank(least)) >> 40 << 32 | rank(least);
  }
};

struct Wave {
  Label label;
  Pair split;
  std::uint32_t way;
};

struct Condensed {
  std::vector<Node> nodes;
  std::vector<std::uint32_t> open;
  std::array<Lists<std::uint32_t>, 2> next;  ///< By way.
  std::array<Lists<Vertex>, 2> exits;        ///< Ghosts to send to, and vertices to publish.
};

// A vertex's value is its node until the run finishes, and then its component.
struct Scc : Program<std::uint32_t, Wave, Condensed, std::uint64_t> {
  static constexpr bool order_free = true;

  void compute(Step& step) const {
    if (step.phase() == 0 && step.phase_begins()) condense(step);
    std::vector<Letter<Wave>> waves;
    if (step.phase_begins()) begin_phase(step, waves);
    for (const auto& [v, wave] : step.inbox()) waves.push_back({step.values()[v], wave});
    // With the least label first, each node changes at most once each way.
    std::ranges::sort(waves, {}, [](const Letter<Wave>& letter) { return letter.message.label; });
    std::vector<std::uint32_t> stack;
    for (const auto& [start, wave] : waves) {
      Condensed& block = step.state();
      const auto enter = [&, &wave = wave](std::uint32_t n) {
        Node& node = block.nodes[n];
        if (node.size > 0 &&
            (!node.open || node.split != wave.split || node.heard[wave.way] <= wave.label))
          return;
        node.heard[wave.way] = wave.label;
        stack.push_back(n);
      };
      for (enter(start); !stack.empty();) {
        const std::uint32_t n = stack.back();
        stack.pop_back();
        for (const auto other : block.next[wave.way][n]) enter(other);
        for (const Vertex v : block.exits[wave.way][n])
          wave.way == 0 ? step.send(v, wave) : step.publish(v, wave);
      }
    }
  }

  /// Each ghost is a node of size zero, through which waves pass untouched.
  static void condense(Step& step) {
    const View graph = step.graph();
    const auto node_of = step.values();
    Condensed& block = step.state();
    const std::size_t count =
        graph.size() == 0 ? 0 : boost::strong_components(graph, vertex_map(node_of));
    block.nodes.resize(count);
    const auto members = make_lists<Vertex>(count, [&](const auto& add) {
      for (const Vertex v : graph.owned()) add(node_of[v], v);
    });
    // Boost numbers nodes so that edges run from greater to lesser.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> arcs;
    std::vector<std::uint32_t> last_linked(count, UINT32_MAX);
    std::vector<bool> leads_out(count);
    for (std::uint32_t n = 0; n < count; ++n) {
      leads_out[n] = members[n].empty();
      last_linked[n] = n;
      for (const Vertex v : members[n]) {
        block.nodes[n].least = std::min(block.nodes[n].least, step.id(v));
        ++block.nodes[n].size;
        for (const Vertex target : graph.neighbours(v)) {
          const std::uint32_t other = node_of[target];
          if (std::exchange(last_linked[other], n) == n || !leads_out[other]) continue;
          leads_out[n] = true;
          arcs.emplace_back(n, other);
        }
      }
    }
    for (const Vertex v : graph.boundary()) block.nodes[node_of[v]].open = leads_out[node_of[v]];
    std::ranges::reverse(arcs);
    for (const auto& [from, to] : arcs) block.nodes[to].open |= block.nodes[from].open;
    for (std::uint32_t n = 0; n < count; ++n) {
      if (block.nodes[n].open && block.nodes[n].size > 0) block.open.push_back(n);
    }
    for (const std::size_t way : {0, 1}) {
      block.next[way] = make_lists<std::uint32_t>(count, [&](const auto& add) {
        for (const auto& [from, to] : arcs) way == 0 ? add(from, to) : add(to, from);
      });
      block.exits[way] = make_lists<Vertex>(count, [&](const auto& add) {
        for (const Vertex v : way == 0 ? graph.ghosts() : graph.boundary()) add(node_of[v], v);
      });
    }
  }

  static void begin_phase(Step& step, std::vector<Letter<Wave>>& waves) {
    const bool naming = step.phase() > 0 && step.phase_total() == 0;
    for (const auto n : step.state().open) {
      Node& node = step.state().nodes[n];
      if (step.phase() > 0 && !node.is_settled()) node.split = node.heard;
      node.heard = {UINT64_MAX, UINT64_MAX};
      if (naming) {
        waves.push_back({n, {rank(node.least), node.split, 0}});
      } else if (!node.is_settled()) {
        for (const std::uint32_t way : {0, 1})
          waves.push_back({n, {node.label(), node.split, way}});
      }
    }
    step.add(waves.size());
    if (!naming) step.next_phase();
  }

  void finish(Step& step) const {
    for (auto& value : step.values()) {
      const Node& node = step.state().nodes[value];
      value = node.open ? static_cast<std::uint32_t>(node.heard[0]) : rank(node.least);
    }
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
