// A minimum cut from a source to a sink, with weights as capacities. Of all such cuts it gives the
// one with the fewest vertices on the sink's side, which is unique.
//
// Goldberg and Tarjan's push-relabel, in turns of three phases: a search back from the sink gives
// exact heights; boundary vertices publish theirs; and blocks push their excess downhill. While
// pushing, only interior vertices are lifted, so heights stay valid without any exchange. Boost's
// own flows need the whole graph. Real capacities become 124-bit fixed point.
#include <deque>

#include "blocks/residual.hpp"

namespace blockgraph {
namespace {

using Height = std::uint32_t;
constexpr Height cut_off = unreached<Height>;

template <class Flow>
struct Side {
  Flow excess = 0;
  bool reaches_sink = false;
};

/// A push if it has an amount, and otherwise a height.
template <class Flow>
struct FlowNote {
  Flow amount = 0;
  Address sender;
  Height height = 0;
};

template <class Weight>
struct Network {
  Residual<Weight> room;
  std::vector<Height> heights;
  std::int64_t lifts_left = 0;
};

template <class Weight, class Flow = FlowOf<Weight>>
struct MinCut : Program<Side<Flow>, FlowNote<Flow>, Network<Weight>, std::uint64_t> {
  using Step = typename MinCut::Step;
  static constexpr Needs needs{.weights = true, .in_edges = true, .simple = true};
  static constexpr bool order_free = true;
  static constexpr double key_step = 1;
  static double key(const FlowNote<Flow>& note) { return note.height > 0 ? note.height : no_key; }

  Address source;
  Address sink;
  Id sink_id = no_id;
  int exponent = 0;  ///< Real capacities are multiplied by two to this power.
  explicit MinCut(Params& p)
      : source{p.vertex("source", "where the flow starts")},
        sink{p.vertex("sink", "where the flow ends")} {
    if (p.graph() == nullptr) return;
    if (source == sink)
      throw UsageError{"the source and the sink are the same vertex. Choose two."};
    sink_id = named_vertices(p.declared().back(), p.graph()->graph).front();
    const double total = p.graph()->weight_summary.total;
    if (std::is_floating_point_v<Weight> && total > 0) exponent = 123 - std::ilogb(total);
  }

  void compute(Step& step) const {
    const auto phase = step.phase() % 3;
    if (phase == 0 && step.phase() > 0 && step.phase_total() == 0) return;
    step.next_phase();
    phase == 0 ? discharge(step) : phase == 1 ? search_from_sink(step) : publish_heights(step);
  }

  bool is_active(Step& step, Vertex v) const {
    return step.values()[v].excess > 0 && step.state().heights[v] != cut_off &&
           step.address(v) != sink;
  }

  void search_from_sink(Step& step) const {
    auto& [room, heights, lifts_left] = step.state();
    if (step.phase_begins()) std::ranges::fill(heights, cut_off);
    Search<Height> search{step, heights};
    if (step.phase_begins() && step.block().index == sink.block) search.offer(sink.vertex, 0);
    for (const auto& [v, note] : step.inbox()) search.offer(v, note.height);
    const auto climb = [&room = room](Height h, Edge e) {
      return room.against(e) > 0 ? h + 1 : cut_off;
    };
    for (const Vertex ghost : search.template run<Edge>(step.simple(), climb))
      step.send(ghost, {.height = heights[ghost]});
  }

  void publish_heights(Step& step) const {
    auto& heights = step.state().heights;
    if (step.phase_begins()) {
      std::fill(heights.begin() + step.block().owned, heights.end(), cut_off);
      for (const Vertex v : step.simple().boundary()) {
        // The height travels as the sender's vertex, so that the letter has no key to wait for.
        if (heights[v] != cut_off) step.publish(v, {.sender = {0, heights[v]}});
      }
      for (const Vertex v : step.simple().owned()) {
        step.values()[v].reaches_sink = heights[v] != cut_off;
        if (is_active(step, v)) step.add(1);
      }
    }
    for (const auto& [ghost, note] : step.inbox()) heights[ghost] = note.sender.vertex;
  }

  void discharge(Step& step) const {
    const View graph = step.simple();
    const auto sides = step.values();
    Network<Weight>& network = step.state();
    std::deque<Vertex> active;
    const auto arrive = [&](Vertex v, Vertex from, Flow amount) {
      network.room.receive(step.block().simple, v, from, amount);
      sides[v].excess += amount;
      if (sides[v].excess == amount && is_active(step, v)) active.push_back(v);
    };
    const auto push = [&](Edge e, Flow amount) {
      if (amount == 0) return;
      network.room.send(e, amount);
      graph.is_ghost(e.target) ? step.send(e.target, {amount, step.address(e.source)})
                               : arrive(e.target, e.source, amount);
    };
    if (step.phase() == 0 && step.phase_begins()) {
      network = {{step, exponent}, std::vector<Height>(graph.size(), cut_off)};
      if (step.block().index == source.block) {
        for (const Edge e : graph.edges_from(source.vertex)) push(e, network.room.along(e));
      }
    } else if (step.phase_begins()) {
      network.lifts_left = step.block().owned;
      std::ranges::copy_if(graph.owned(), std::back_inserter(active),
                           [&](Vertex v) { return is_active(step, v); });
    }
    for (const auto& [v, note] : step.inbox())
      arrive(v, step.block().find(note.sender), note.amount);

    for (; !active.empty(); active.pop_front()) {
      const Vertex v = active.front();
      Height lowest = cut_off;
      for (const Edge e : graph.edges_from(v)) {
        if (network.heights[e.target] < network.heights[v]) {
          const Flow amount = std::min(sides[v].excess, network.room.along(e));
          sides[v].excess -= amount;
          push(e, amount);
          if (sides[v].excess == 0) break;
        }
        if (network.room.along(e) > 0) lowest = std::min(lowest, network.heights[e.target]);
      }
      if (sides[v].excess == 0 || v < step.block().boundary || lowest == cut_off ||
          --network.lifts_left < 0)
        continue;
      network.heights[v] = lowest + 1;
      active.push_back(v);
    }
  }

  void report(Report<Side<Flow>>& out) const {
    out.column("side",
               [](const Side<Flow>& side) { return side.reaches_sink ? "sink" : "source"; });
    const Flow flow = out.values()[rank(sink_id)].excess;
    out.fact("value", std::is_floating_point_v<Weight>
                          ? Cell{std::ldexp(static_cast<double>(flow), -exponent)}
                          : to_cell(flow));
  }
};

const auto registered =
    register_program<MinCut>("mincut", "a minimum cut between a source and a sink");

}  // namespace
}  // namespace blockgraph
