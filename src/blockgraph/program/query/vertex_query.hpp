// Vertex programs as queries. They are written as for a job, but a job's mailboxes are as large as
// its blocks, so here every message is a letter and a vertex has a value only once it has computed.
#pragma once

#include "blockgraph/program/pregel/vertex_program.hpp"
#include "blockgraph/program/query/program.hpp"

namespace blockgraph {

/// `Q` is one query and `F` is what vertices find. The rest is as for `VertexProgram`.
template <class Q, class V, class M = V, class T = Nothing, class F = Nothing>
struct VertexQuery : VertexProgram<V, M, T> {
  using Query = Q;
  using Finding = F;
  using Outcome = QueryOutcome<Q, T, F>;
};

namespace pregel {

template <class P>
class QuerySupersteps
    : public QueryProgram<typename P::Query, typename P::Value, typename P::Message, Nothing,
                          typename P::Total, typename P::Finding> {
  using SparseStep = typename QuerySupersteps::QueryProgram::Step;
  static_assert(
      !P::mutates && !Responds<P> && std::is_empty_v<typename P::EdgeValue>,
      "blockgraph: a query shares its graph, so it has no mutation, requests or edge values");

 public:
  using Message = P::Message;

  class Context {
   public:
    struct OutEdge {
      Id target;
      decltype(weight_reader<P>(std::declval<const Weights&>())(0)) weight;
      Vertex local_target;
    };

    Context(SparseStep& step, Vertex v)
        : step_{step},
          graph_{P::needs.simple ? step.simple() : step.graph()},
          v_{v},
          value_{step.values()[v]} {}

    const P::Query& query() const { return step_.query(); }
    Id id() const { return step_.id(v_); }
    P::Value& value() const { return value_; }
    std::uint64_t superstep() const { return step_.round(); }
    std::uint32_t vertex_count() const { return step_.vertex_count(); }
    bool directed() const { return step_.directed(); }
    /// For `LocalIndex`, whose entries are by block and index.
    const BlockStep& step() const { return step_; }
    Vertex index() const { return v_; }

    std::uint32_t degree() const { return graph_.degree(v_); }
    std::vector<OutEdge> edges() const {
      const auto weight_of = weight_reader<P>(graph_.arcs().weights);
      std::vector<OutEdge> all;
      for (const Edge e : graph_.edges_from(v_))
        all.push_back({step_.id(e.target), weight_of(e.index), e.target});
      return all;
    }

    void send(const OutEdge& edge, Message message) {
      step_.send(edge.local_target, std::move(message));
    }
    void send(Id to, Message message) { step_.send(to, std::move(message)); }
    void broadcast(const Message& message) {
      const auto weight_of = weight_reader<P>(graph_.arcs().weights);
      for (const Edge e : graph_.edges_from(v_))
        step_.send(e.target, relayed<P>(message, weight_of(e.index)));
    }

    void add(const P::Total& share) { step_.add(share); }
    const P::Total& total() const { return step_.total(); }
    void found(const P::Finding& finding) { step_.found(finding); }
    void vote_to_halt() { halts_ = true; }
    void stop() { step_.stop(); }

   private:
    friend QuerySupersteps;
    SparseStep& step_;
    View graph_;
    Vertex v_;
    P::Value& value_;
    bool halts_ = false;
  };

  static constexpr Needs needs = P::needs;
  static inline const typename P::Value initial = initial_value<P>();

  explicit QuerySupersteps(QuerySetup& setup) : program_{construct_query<P>(setup)} {}

  static Message combine(Message a, Message b)
    requires Combines<P>
  {
    return P::combine(std::move(a), std::move(b));
  }
  auto read(const Question& question) const { return program_.read(question); }
  Mail<Message> start(const P::Query& query) const { return program_.start(query); }
  auto columns() const { return program_.columns(); }
  void report(P::Outcome& outcome, Answer& answer) const { program_.report(outcome, answer); }

  void compute(SparseStep& step) const {
    const auto take_turn = [&](Vertex v, std::span<Message> messages) {
      Context vertex{step, v};
      program_.compute(vertex, messages);
      if (!vertex.halts_) step.again(v);
    };
    const auto inbox = step.inbox();
    constexpr auto addressee = &Letter<Message>::vertex;
    std::ranges::sort(inbox, {}, addressee);
    auto& messages = step.template scratch<List<Message>>();
    for (auto letter = inbox.begin(); letter != inbox.end();) {
      const Vertex v = letter->vertex;
      for (messages.clear(); letter != inbox.end() && letter->vertex == v; ++letter) {
        messages.push_back(std::move(letter->message));
      }
      take_turn(v, messages);
    }
    for (const Vertex v : step.resumed()) {
      if (!std::ranges::binary_search(inbox, v, {}, addressee)) take_turn(v, {});
    }
  }

 private:
  P program_;
};

}  // namespace pregel

template <class P>
std::unique_ptr<AnyQuery> make_vertex_query(QuerySetup& setup) {
  return make_query<pregel::QuerySupersteps<P>>(setup);
}

}  // namespace blockgraph
