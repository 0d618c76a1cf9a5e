// The room that a flow leaves on each arc of a block's simple view.
#pragma once

#include "blockgraph/program.hpp"

namespace blockgraph {

/// Flows are integers, so that no rounding depends on the order of pushes.
template <class Weight>
using FlowOf = std::conditional_t<sizeof(Weight) == 4, std::uint64_t, Int128>;

template <class Weight>
class Residual {
 public:
  using Flow = FlowOf<Weight>;

  Residual() = default;

  /// Adds up parallel edges. Real capacities are multiplied by two to the `exponent`.
  Residual(const BlockStep& step, int exponent) : room_{num_edges(step.simple()), {}} {
    const View graph = step.simple();
    const std::array views{step.graph(), step.reversed()};
    std::vector<std::uint32_t> arc_to(graph.size());
    for (const Vertex v : graph.owned()) {
      for (const Edge e : graph.edges_from(v)) arc_to[e.target] = e.index;
      for (const std::size_t way : {0, 1}) {
        const auto weights = views[way].template weights<Weight>();
        for (const Edge e : views[way].edges_from(v)) {
          Weight weight = weights[e.index];
          if constexpr (std::is_floating_point_v<Weight>) weight = std::ldexp(weight, exponent);
          if (e.target != v) room_[arc_to[e.target]][way] += static_cast<Flow>(weight);
        }
      }
    }
  }

  Flow along(const Edge& e) const { return room_[e.index][0]; }
  Flow against(const Edge& e) const { return room_[e.index][1]; }

  // Each end of an edge keeps its own account, since the other may lie in another block.
  void send(const Edge& e, Flow amount) {
    room_[e.index] = {along(e) - amount, against(e) + amount};
  }
  void receive(const Adjacency& arcs, Vertex v, Vertex from, Flow amount) {
    const Vertex* all = arcs.targets.data();
    auto& room =
        room_[std::lower_bound(all + arcs.offsets[v], all + arcs.offsets[v + 1], from) - all];
    room = {room[0] + amount, room[1] - amount};
  }

  auto fields() { return std::tie(room_); }

 private:
  Buffer<std::array<Flow, 2>> room_;
};

}  // namespace blockgraph
