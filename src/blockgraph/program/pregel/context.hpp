// The `vertex` that a vertex program's `compute` is given.
#pragma once

#include <ranges>

#include "blockgraph/program/lists.hpp"
#include "blockgraph/program/pregel/mailboxes.hpp"
#include "blockgraph/program/pregel/requests.hpp"

namespace blockgraph::pregel {

/// How a vertex program is run.
struct Manner {
  bool hybrid = false;
  bool simple = false;                       ///< Whether its edges are those of the simple view.
  std::uint32_t mirror_degree = UINT32_MAX;  ///< The least at which a broadcast goes by mirrors.
};

template <class P>
struct BlockState {
  Mailboxes<P>::Kept mail;
  std::vector<typename P::EdgeValue> edge_values;  ///< By arc.
  Lists<Edge> mirror_edges;                        ///< By ghost: its edges into this block.
  Requests<P> requests;
  P::Total share{};  ///< Held back until the superstep's last round.
};

template <class P>
using StepOf =
    TypedStep<typename P::Value, typename Requests<P>::Wire, BlockState<P>, typename P::Total>;

template <class P>
class Context {
  using Message = P::Message;
  using EdgeValue = P::EdgeValue;
  using WeightOf = decltype(weight_reader<P>(std::declval<const Weights&>()));

 public:
  struct OutEdge {
    Id target;
    std::invoke_result_t<WeightOf, std::uint32_t> weight;
    EdgeValue& value;
    bool both_ways;  ///< In the simple view of a directed graph.
    Vertex local_target;
  };

  Id id() const { return step_.id(v_); }
  P::Value& value() const { return values_[v_]; }
  std::uint64_t superstep() const { return superstep_; }
  std::uint32_t vertex_count() const { return step_.vertex_count(); }
  bool directed() const { return step_.directed(); }

  std::uint32_t degree() const { return graph_.degree(v_); }
  auto edges() const {
    const std::uint32_t first = graph_.arcs().offsets[v_];
    graph_.count_scanned(degree());
    return std::views::iota(first, first + degree()) |
           std::views::transform([this](std::uint32_t arc) {
             const Vertex target = graph_.arcs().targets[arc];
             auto& values = step_.state().edge_values;
             return OutEdge{
                 step_.id(target), weight_of_(arc), values[std::is_empty_v<EdgeValue> ? 0 : arc],
                 manner_.simple && directed() && step_.block().simple_ways[arc] == 2, target};
           });
  }

  void send(const OutEdge& edge, Message message) {
    ++posted_;
    post(edge.local_target, std::move(message));
  }
  void send(Id to, Message message) {
    const Address at = step_.address(to);
    if (at.block != step_.block().index)
      return step_.send(at, Requests<P>::wrap(std::move(message)));
    ++posted_;
    post(at.vertex, std::move(message));
  }

  /// Along every edge, through the program's `relay` if it has one.
  [[gnu::always_inline]] void broadcast(const Message& message) {
    if constexpr (Mailboxes<P>::is_plain && sizeof(Message) <= sizeof(std::uint64_t)) {
      if (width_ == 4 && fill_slots<4>(message)) return;
      if (width_ == 8 && fill_slots<8>(message)) return;
    }
    const bool mirrored = degree() >= manner_.mirror_degree;
    if (mirrored) step_.publish(v_, Requests<P>::wrap(message));
    for (const Edge e : graph_.edges_from(v_)) {
      if (mirrored && graph_.is_ghost(e.target)) continue;
      ++posted_;
      post(e.target, relayed<P>(message, weight_of_(e.index)));
    }
  }

  void request(Id of) { step_.state().requests.wanted.push_back(of); }
  const auto& response(Id of) const { return step_.state().requests.of(of); }

  void add(const P::Total& share) { share_ = share_ + share; }
  /// The sum of what all vertices added in the last superstep.
  const P::Total& total() const { return step_.total(); }

  /// Once all vertices sleep and no message is left, wakes them all instead of ending the run.
  void next_phase() { step_.next_phase(); }
  std::uint32_t phase() const { return step_.phase(); }

  void vote_to_halt() { halts_ = true; }
  /// Ends the whole run after this superstep.
  void stop() { step_.stop(); }

 private:
  template <class>
  friend class Supersteps;

  Context(StepOf<P>& step, const Manner& manner, std::uint64_t superstep)
      : step_{step},
        manner_{manner},
        graph_{manner.simple ? step.simple() : step.graph()},
        boxes_{step.state().mail, step.template scratch<typename Mailboxes<P>::Batch>(),
               step.block()},
        values_{step.values().data()},
        slots_{graph_.arcs().slots.data()},
        width_{manner.mirror_degree > 8 ? graph_.arcs().width : 0},
        weight_of_{weight_reader<P>(graph_.arcs().weights)},
        slot_weight_of_{
            weight_reader<P>(width_ == 0 ? graph_.arcs().weights : graph_.arcs().slot_weights)},
        superstep_{superstep} {}

  void post(Vertex to, Message message) {
    if (Combines<P> || !graph_.is_ghost(to)) return boxes_.drop(to, std::move(message));
    --posted_;
    step_.send(to, Requests<P>::wrap(std::move(message)));
  }

  /// A broadcast over the block's padded slots, with no branch on the degree.
  template <std::uint32_t Width>
  [[gnu::always_inline]] bool fill_slots(const Message& message) {
    const std::uint32_t first = v_ * Width;
    if (slots_[first] == v_) [[unlikely]]
      return false;
#pragma GCC unroll 8
    for (std::uint32_t i = 0; i < Width; ++i) {
      const Vertex target = slots_[first + i];
      const bool is_spare = opaque(target) == v_;
      slots_used_ += !is_spare;
      boxes_.drop(target + (boxes_.sink() - v_) * is_spare,
                  relayed<P>(message, slot_weight_of_(first + i)));
    }
    return true;
  }

  StepOf<P>& step_;
  const Manner manner_;
  const View graph_;
  Mailboxes<P> boxes_;
  P::Value* values_;
  const std::uint16_t* slots_;
  std::uint32_t width_;
  WeightOf weight_of_;
  WeightOf slot_weight_of_;
  std::uint64_t superstep_;

  Vertex v_ = 0;
  bool halts_ = false;
  P::Total share_{};
  std::uint64_t posted_ = 0;  ///< Messages dropped in the mailboxes, apart from those over slots.
  std::uint64_t slots_used_ = 0;
};

}  // namespace blockgraph::pregel
