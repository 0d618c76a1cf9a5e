// The base of every block program, and the checks on its shape. docs/programs.md is the manual.
#pragma once

#include "blockgraph/program/params.hpp"
#include "blockgraph/program/registry.hpp"
#include "blockgraph/program/runner.hpp"

namespace blockgraph {

/// `V` belongs to each vertex, `M` travels, `S` belongs to each block, and `T` is summed over all.
template <class V, class M = V, class S = Nothing, class T = Nothing>
struct Program {
  using Value = V;
  using Message = M;
  using State = S;
  using Total = T;
  using Step = TypedStep<V, M, S, T>;

  static constexpr Needs needs{};

  /// Whether the answer is the same however messages are ordered and grouped into steps.
  /// Only such a program can run on the `eager` schedule.
  static constexpr bool order_free = false;
};

namespace detail {

// Each check guards the next, so that a mistake gives one sentence and no cascade.
template <class P>
constexpr bool well_formed() {
  if constexpr (!requires { typename P::Step; }) {
    static_assert(false, "blockgraph: a program must derive from Program<Value>");
  } else if constexpr (std::is_same_v<typename P::Value, bool>) {
    static_assert(false, "blockgraph: use std::uint8_t, not bool, as a Value");
  } else if constexpr (!Encodable<typename P::Value> || !Encodable<typename P::Message> ||
                       !Encodable<typename P::Total>) {
    static_assert(false,
                  "blockgraph: values, messages and totals must be plain data, strings, vectors, "
                  "or structs of up to ten of those");
  } else if constexpr (!requires(const P& p, P::Step& step) { p.compute(step); }) {
    static_assert(false, "blockgraph: a program needs `void compute(Step&) const`");
  } else if constexpr (!std::is_constructible_v<P, Params&> &&
                       !std::is_default_constructible_v<P>) {
    static_assert(false, "blockgraph: a program's constructor takes Params&, or nothing");
  } else if constexpr (
      requires { &P::combine; } &&
      !requires(P::Message m) {
        { P::combine(m, m) } -> std::convertible_to<typename P::Message>;
      }) {
    static_assert(false, "blockgraph: write `static Message combine(Message, Message)`");
  } else if constexpr (
      requires { &P::key; } && !requires(P::Message m) { static_cast<double>(P::key(m)); }) {
    static_assert(false, "blockgraph: write `static double key(Message)`");
  } else if constexpr (
      requires { &P::start; } &&
      !requires(const P& p) {
        { p.start() } -> std::convertible_to<Mail<typename P::Message>>;
      }) {
    static_assert(false, "blockgraph: write `Mail<Message> start() const`");
  } else if constexpr (
      requires { &P::finish; } && !requires(const P& p, P::Step& step) { p.finish(step); }) {
    static_assert(false, "blockgraph: write `void finish(Step&) const`");
  } else if constexpr ((requires { &P::report; } || !Scalar<typename P::Value>) &&
                       !requires(const P& p, Report<typename P::Value>& out) { p.report(out); }) {
    static_assert(false,
                  "blockgraph: name the result's columns in `void report(Report<Value>&) const`");
  } else if constexpr (!requires(P::Total t) {
                         { t + t } -> std::convertible_to<typename P::Total>;
                       }) {
    static_assert(false, "blockgraph: a Total needs operator+, with Total{} as its zero");
  } else {
    return true;
  }
  return false;
}

}  // namespace detail

template <class P>
P construct([[maybe_unused]] Params& params) {
  if constexpr (std::is_constructible_v<P, Params&>) {
    return P(params);
  } else {
    return P{};
  }
}

template <class P>
std::unique_ptr<AnyProgram> make_program([[maybe_unused]] Params& params) {
  if constexpr (detail::well_formed<P>()) {
    auto program = std::make_unique<TypedProgram<P>>(construct<P>(params));
    if constexpr (requires { P::key_step; }) {
      program->key_step = P::key_step;
    } else if (P::needs.weights && params.graph() != nullptr) {
      program->key_step = params.graph()->weight_summary.typical;
    }
    return program;
  } else {
    return nullptr;
  }
}

/// Calls `make<Weight>()` for the type that the graph's weights have: uint32_t, int64_t or double.
template <class Make>
std::unique_ptr<AnyProgram> for_weight_type(const Params& params, const Make& make) {
  return std::visit(
      [&]<class Weight>(const Array<Weight>&) { return make.template operator()<Weight>(); },
      params.graph() != nullptr ? params.graph()->graph.weights : Weights{});
}

template <template <class...> class P>
std::unique_ptr<AnyProgram> make_program(Params& params) {
  return for_weight_type(params, [&]<class Weight>() { return make_program<P<Weight>>(params); });
}

/// Adds a program to those that jobs can name. Call it from a constant at namespace scope.
template <class P>
Registration register_program(const char* name, const char* summary) {
  return register_program(name, summary, [](Params& params) { return make_program<P>(params); });
}

template <template <class...> class P>
Registration register_program(const char* name, const char* summary) {
  return register_program(name, summary, [](Params& params) { return make_program<P>(params); });
}

/// A type for sums of weights that cannot overflow: a graph has under 2^31 edges.
template <class Weight>
using SumOf = std::conditional_t<std::is_floating_point_v<Weight>, double,
                                 std::conditional_t<sizeof(Weight) == 4, std::uint64_t, Int128>>;

}  // namespace blockgraph
