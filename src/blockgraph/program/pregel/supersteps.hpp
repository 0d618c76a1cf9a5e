// Pregel as a block program: a block's step is one superstep of each of its active vertices.
#pragma once

#include "blockgraph/program/pregel/context.hpp"

namespace blockgraph::pregel {

template <class P>
class Supersteps : public Program<typename P::Value, typename Requests<P>::Wire, BlockState<P>,
                                  typename P::Total> {
  using Wire = Requests<P>::Wire;
  static constexpr unsigned rounds = Requests<P>::rounds;
  static constexpr bool starts_by_mail = requires(const P& p) { p.start(); };

 public:
  static constexpr Needs needs = P::needs;
  static constexpr bool order_free = P::order_free && !Responds<P>;
  static inline const typename P::Value initial = initial_value<P>();

  Supersteps(P program, Manner manner) : program_{std::move(program)}, manner_{manner} {}

  static Wire combine(Wire a, Wire b)
    requires(Combines<P> && !Responds<P>)
  {
    return P::combine(std::move(a), std::move(b));
  }

  Mail<Wire> start() const
    requires starts_by_mail
  {
    Mail<Wire> mail;
    for (auto& [to, message] : program_.start())
      mail.push_back({to, Requests<P>::wrap(std::move(message))});
    return mail;
  }

  void compute(StepOf<P>& step) const {
    // On the eager schedule a block may step twice in the first round.
    const bool is_first = step.phase_begins() && step.round() == 0;
    Context<P> vertex{step, manner_,
                      is_first ? 0 : std::max<std::uint64_t>(step.round() / rounds, 1)};
    BlockState<P>& state = step.state();
    if (step.phase_begins()) {
      state.edge_values.resize(std::is_empty_v<typename P::EdgeValue> ? 1
                                                                      : num_edges(vertex.graph_));
      if constexpr (!starts_by_mail) {
        for (const Vertex v : vertex.graph_.owned()) vertex.boxes_.wake(v);
      }
    }
    for (const Vertex v : step.resumed()) vertex.boxes_.wake(v);
    for (Letter<Wire>& letter : step.inbox()) receive(vertex, letter);

    if (step.round() % rounds == 0) {
      take_turns(vertex);
      state.share = vertex.share_;
      if constexpr (Responds<P>) {
        state.requests.ask(step);
        step.again();
      }
    }
    if (step.round() % rounds == rounds - 1) step.add(std::exchange(state.share, {}));
    if (vertex.boxes_.settle()) step.again();
    vertex.boxes_.send_ghosts([&](Vertex ghost, P::Message message, std::uint32_t count) {
      vertex.posted_ -= count;
      step.send_combined(ghost, Requests<P>::wrap(std::move(message)), count);
    });
    vertex.graph_.count_scanned(vertex.slots_used_);
    step.count_local_messages(vertex.posted_ + vertex.slots_used_);
  }

  void report(Report<typename P::Value>& out) const { pregel::report(program_, out); }

 private:
  void receive(Context<P>& vertex, Letter<Wire>& letter) const {
    typename P::Message* message = nullptr;
    if constexpr (Responds<P>) {
      if (vertex.step_.state().requests.handle(program_, vertex.step_, letter)) return;
      message = &letter.message.message;
    } else {
      message = &letter.message;
    }
    if (!vertex.graph_.is_ghost(letter.vertex))
      return vertex.boxes_.drop(letter.vertex, std::move(*message));

    // The ghost is a mirror, and passes its owner's broadcast on.
    const View reversed = manner_.simple ? vertex.graph_ : vertex.step_.reversed();
    const auto weight_of = weight_reader<P>(reversed.arcs().weights);
    for (const Edge e :
         edges_of_mirror(reversed, vertex.step_.state().mirror_edges, letter.vertex)) {
      vertex.boxes_.drop(e.source, relayed<P>(*message, weight_of(e.index)));
      ++vertex.slots_used_;
    }
  }

  static std::span<const Edge> edges_of_mirror(const View& reversed, Lists<Edge>& all,
                                               Vertex ghost) {
    const Vertex owned = reversed.block().owned;
    if (all.offsets.empty()) {
      all = make_lists<Edge>(reversed.size() - owned, [&](const auto& add) {
        for (const Edge e : boost::make_iterator_range(edges(reversed))) {
          if (e.target >= owned) add(e.target - owned, e);
        }
      });
    }
    return all[ghost - owned];
  }

  /// In hybrid mode, turns go on while the block has mail for itself. Superstep 0 is where vertices
  /// set themselves up, so each gets only one turn in it.
  [[gnu::always_inline]] void take_turns(Context<P>& vertex) const {
    do {
      const std::span<const Vertex> due = vertex.boxes_.take(manner_.hybrid);
      for (std::size_t place = 0; place < due.size(); ++place) {
        vertex.v_ = due[place];
        vertex.halts_ = false;
        program_.compute(vertex, vertex.boxes_.messages(place, vertex.v_));
        if (!vertex.halts_) vertex.step_.again(vertex.v_);
      }
    } while (manner_.hybrid && vertex.superstep_ > 0 && vertex.boxes_.settle());
  }

  P program_;
  Manner manner_;
};

}  // namespace blockgraph::pregel
