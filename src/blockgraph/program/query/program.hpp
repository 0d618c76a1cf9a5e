// The base of every query program, and the checks on its shape. docs/query-programs.md is the
// manual.
#pragma once

#include "blockgraph/program/program.hpp"
#include "blockgraph/program/query/kind.hpp"
#include "blockgraph/program/query/runner.hpp"
#include "blockgraph/program/query/setup.hpp"

namespace blockgraph {

/// What a query has come to, for its program's `report`.
template <class Q, class T, class F>
struct QueryOutcome {
  Q query;
  T total;                  ///< Of all rounds.
  std::vector<F> findings;  ///< In no fixed order.
};

/// `Q` is one query. `V` belongs to each vertex that it touches, `M` travels, `S` belongs to each
/// block that it reaches, `T` is summed over all, and `F` is what steps find.
template <class Q, class V, class M = V, class S = Nothing, class T = Nothing, class F = Nothing>
struct QueryProgram {
  using Query = Q;
  using Value = V;
  using Message = M;
  using State = S;
  using Total = T;
  using Finding = F;
  using Step = QueryStep<Q, V, M, S, T, F>;
  using Outcome = QueryOutcome<Q, T, F>;

  /// A program whose needs depend on its parameters may have a plain member instead.
  static constexpr Needs needs{};
  static constexpr bool order_free = false;
};

template <class P>
class TypedQuery final : public AnyQuery {
 public:
  TypedQuery(P program, QuerySetup& setup)
      : program_{std::move(program)}, preparations_{std::move(setup.preparations)} {
    needs = program_.needs;
    order_free = P::order_free;
    columns = program_.columns();
    if constexpr (requires { program_.key_step; }) {
      key_step = program_.key_step;
    } else if (needs.weights && setup.graph() != nullptr) {
      key_step = setup.graph()->weight_summary.typical;
    }
  }

  std::unique_ptr<Run> run(const BlockGraph& graph, Scratch& scratch) const override {
    return std::make_unique<QueryRunner<P>>(program_, graph, scratch);
  }

  void prepare(const BlockGraph& graph, BlockIndex block, Scratch& scratch) const override {
    Turn turn{.block = &graph.blocks[block], .key_step = key_step};
    Buffer<Vertex> kept;
    BlockStep step{graph, turn, scratch, {}, kept};
    for (const auto& preparation : preparations_) preparation(step);
  }

  void read(const Question& question, Bytes& request) const override {
    encode<typename P::Query>(request, program_.read(question));
  }

  void report(Decoder request, Decoder in, Answer& answer) const override {
    typename P::Outcome outcome{request.read<typename P::Query>(), in.read<typename P::Total>()};
    if constexpr (!std::is_empty_v<typename P::Finding>) {
      while (!in.done()) in.read(outcome.findings.emplace_back());
    }
    program_.report(outcome, answer);
  }

 private:
  P program_;
  std::vector<QuerySetup::Preparation> preparations_;
};

/// For a factory that makes its program itself.
template <class P>
std::unique_ptr<AnyQuery> as_query(P program, QuerySetup& setup) {
  // Each check guards the next, so that a mistake gives one sentence and no cascade.
  if constexpr (!requires { typename P::Outcome; }) {
    static_assert(false, "blockgraph: derive from QueryProgram<Query, Value>");
  } else if constexpr (!Encodable<typename P::Query> || !Encodable<typename P::Message> ||
                       !Encodable<typename P::Total> || !Encodable<typename P::Finding>) {
    static_assert(false,
                  "blockgraph: queries, messages, totals and findings must be plain data, strings, "
                  "vectors, or structs of up to ten of those");
  } else if constexpr (!requires(const P& p, const Question& question) { p.read(question); }) {
    static_assert(false, "blockgraph: write `Query read(const Question&) const`");
  } else if constexpr (
      requires { &P::start; } && !requires(const P& p, const P::Query& q) { p.start(q); }) {
    static_assert(false, "blockgraph: write `Mail<Message> start(const Query&) const`");
  } else if constexpr (!requires(const P& p, P::Step& step) { p.compute(step); }) {
    static_assert(false, "blockgraph: a program needs `void compute(Step&) const`");
  } else if constexpr (!requires(const P& p, P::Outcome& outcome, Answer& answer) {
                         p.columns();
                         p.report(outcome, answer);
                       }) {
    static_assert(false,
                  "blockgraph: write `std::vector<std::string> columns() const` and "
                  "`void report(Outcome&, Answer&) const`");
  } else {
    return std::make_unique<TypedQuery<P>>(std::move(program), setup);
  }
  return nullptr;
}

template <class P>
P construct_query([[maybe_unused]] QuerySetup& setup) {
  if constexpr (std::is_constructible_v<P, QuerySetup&>) {
    return P(setup);
  } else {
    return P{};
  }
}

/// The factory of a kind that is one program, as in `register_kind({..., make_query<P>})`.
template <class P>
std::unique_ptr<AnyQuery> make_query(QuerySetup& setup) {
  return as_query(construct_query<P>(setup), setup);
}

}  // namespace blockgraph
