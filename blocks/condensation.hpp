// A block shrunk to its own strong components, by boost::strong_components. They form an acyclic
// graph of nodes, in which each ghost is a node of size zero.
#pragma once

#include <boost/graph/strong_components.hpp>

#include "blockgraph/program.hpp"

namespace blockgraph {

struct Condensation {
  struct Node {
    Id least = no_id;
    std::uint32_t size = 0;
    bool open = false;  ///< Whether it lies on a path into the block and out again.
  };

  // Of each pair, the first is forwards and the second backwards.
  std::vector<Node> nodes;
  std::array<Lists<std::uint32_t>, 2> next;
  std::array<Lists<Vertex>, 2> exits;  ///< Ghosts to send to, and vertices to publish.

  Condensation() = default;

  /// Writes each vertex's node to `node_of`.
  Condensation(BlockStep& step, std::span<std::uint32_t> node_of) {
    const View whole = step.graph();
    if (whole.size() == 0) return;
    const bool is_dense = whole.arcs().width == 0;
    const Adjacency thinned = is_dense ? with_star_for_core(step) : Adjacency{};
    std::uint64_t scanned = 0;
    const View graph = is_dense ? View{step.block(), thinned, scanned} : whole;
    nodes.resize(boost::strong_components(graph, vertex_map(node_of)));
    const auto arcs = find_arcs(graph, node_of);
    for (const std::size_t way : {0, 1}) {
      next[way] = make_lists<std::uint32_t>(nodes.size(), [&](const auto& add) {
        for (const auto& arc : arcs) add(arc[way], arc[1 - way]);
      });
      exits[way] = make_lists<Vertex>(nodes.size(), [&](const auto& add) {
        for (const Vertex v : way == 0 ? graph.ghosts() : graph.boundary()) add(node_of[v], v);
      });
    }
  }

 private:
  /// A depth-first search of a small world waits on memory at every step. Two floods find the hub's
  /// component far sooner, and a star round the hub can then stand in for all of its inner edges.
  static Adjacency with_star_for_core(BlockStep& step) {
    const View graph = step.graph();
    Vertex hub = 0;
    for (const Vertex v : graph.owned()) hub = graph.degree(v) > graph.degree(hub) ? v : hub;
    const auto reached = [&](const View& view) {
      Buffer<std::uint32_t> marks{graph.size(), 1};
      Search<std::uint32_t> search{step, marks};
      search.offer(hub, 0);
      search.run(view, [](std::uint32_t mark, Unit /*weight*/) { return mark; });
      return marks;
    };
    const std::array marks{reached(graph), reached(step.reversed())};
    const auto in_core = [&](Vertex v) {
      return !graph.is_ghost(v) && marks[0][v] + marks[1][v] == 0;
    };

    Buffer<std::uint32_t> offsets{1, 0};
    Buffer<Vertex> targets;
    for (Vertex v = 0; v < graph.size(); ++v) {
      if (v == hub) {
        // What the hub reaches at all, it may as well reach directly.
        for (Vertex other = 0; other < graph.size(); ++other) {
          if (marks[0][other] == 0) targets.push_back(other);
        }
      } else {
        targets.append(in_core(v) ? std::span<const Vertex>{&hub, 1} : graph.neighbours(v));
      }
      offsets.push_back(static_cast<std::uint32_t>(targets.size()));
    }
    return {.offsets = std::move(offsets), .targets = std::move(targets)};
  }

  /// The arcs between nodes that lead on to a ghost. Boost numbers nodes so that arcs run
  /// downwards.
  std::vector<std::array<std::uint32_t, 2>> find_arcs(const View& graph,
                                                      std::span<const std::uint32_t> node_of) {
    const auto members = make_lists<Vertex>(nodes.size(), [&](const auto& add) {
      for (const Vertex v : graph.owned()) add(node_of[v], v);
    });
    std::vector<std::array<std::uint32_t, 2>> arcs;
    std::vector<std::uint32_t> last_linked(nodes.size(), UINT32_MAX);
    std::vector<bool> leads_out(nodes.size());
    for (std::uint32_t n = 0; n < nodes.size(); ++n) {
      leads_out[n] = members[n].empty();
      last_linked[n] = n;
      for (const Vertex v : members[n]) {
        nodes[n].least = std::min(nodes[n].least, graph.block().ids[v]);
        ++nodes[n].size;
        for (const Vertex target : graph.neighbours(v)) {
          const std::uint32_t other = node_of[target];
          if (std::exchange(last_linked[other], n) == n || !leads_out[other]) continue;
          leads_out[n] = true;
          arcs.push_back({n, other});
        }
      }
    }
    for (const Vertex v : graph.boundary()) nodes[node_of[v]].open = leads_out[node_of[v]];
    std::ranges::reverse(arcs);
    for (const auto [from, to] : arcs) nodes[to].open |= nodes[from].open;
    return arcs;
  }
};

}  // namespace blockgraph
