// One block's turn in one query: a job's step, with state only where the query has been.
#pragma once

#include "blockgraph/program/sparse_map.hpp"
#include "blockgraph/program/step.hpp"

namespace blockgraph {

/// What a query keeps for a block that it has reached.
template <class Value, class Message, class State>
struct Visit {
  Letters<Message> inbox;
  SparseMap<Value> values;
  State state{};
  Buffer<Vertex> kept;
  std::uint32_t phases_begun = 0;
  std::size_t counted_bytes = 0;

  /// A state that holds much should say how much, with `std::size_t bytes() const`.
  std::size_t bytes() const {
    std::size_t sum = sizeof *this + values.bytes() + inbox.capacity() * sizeof(Letter<Message>) +
                      kept.capacity() * sizeof(Vertex);
    if constexpr (requires { state.bytes(); }) sum += state.bytes();
    return sum;
  }
};

template <class Q, class V, class M, class S, class T, class F>
class QueryStep : public MailStep<M, T> {
 public:
  using Value = V;

  QueryStep(const MailStep<M, T>& step, const Q& query, Visit<V, M, S>& visit, const T& so_far)
      : MailStep<M, T>{step}, query_{query}, visit_{visit}, so_far_{so_far} {}

  const Q& query() const { return query_; }

  /// `values()[v]` gives `v` a value if it has none; `find` and `get` only look.
  SparseMap<V>& values() const { return visit_.values; }
  S& state() const { return visit_.state; }

  /// The sum of what all blocks added in all earlier rounds.
  const T& total_so_far() const { return so_far_; }

  /// Hands something to the program's `report`.
  void found(const F& finding) { encode(this->turn().findings, finding); }

  /// Where any vertex lives.
  Address locate(Id id) const { return this->whole().address(id); }

  /// Counts vertices that the query looked at without giving them a value.
  void count_touched(std::uint64_t vertices) { this->turn().touched += vertices; }

 private:
  const Q& query_;
  Visit<V, M, S>& visit_;
  const T& so_far_;
};

}  // namespace blockgraph
