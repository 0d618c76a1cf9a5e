// The base of every vertex program. docs/pregel.md is the manual.
#pragma once

#include "blockgraph/program/frontier.hpp"
#include "blockgraph/program/program.hpp"

namespace blockgraph {

/// `V` belongs to each vertex, `M` travels, and `T` is the aggregator.
template <class V, class M = V, class T = Nothing>
struct VertexProgram {
  using Value = V;
  using Message = M;
  using Total = T;
  using Messages = std::span<M>;

  /// What each out-edge holds, for the program to change.
  using EdgeValue = Nothing;

  static constexpr Needs needs{};

  /// Whether the answer is the same however early a message arrives, which `hybrid` mode needs.
  static constexpr bool order_free = false;

  /// Whether it adds and removes vertices and edges.
  static constexpr bool mutates = false;
};

namespace pregel {

template <class P>
concept Combines = requires(P::Message m) { P::combine(m, m); };

template <class P>
concept Responds = requires(const P& p, const P::Value& value) { p.respond(value); };

/// Reads the weights of some arcs as the program wants them: as its `Weight`, or else as doubles.
template <class P>
auto weight_reader(const Weights& weights) {
  if constexpr (requires { typename P::Weight; }) {
    return [read = detail::WeightReader<typename P::Weight>{weights}](std::uint32_t arc) {
      return read({.index = arc});
    };
  } else {
    return
        [&weights](std::uint32_t arc) { return P::needs.weights ? weight_at(weights, arc) : 1.0; };
  }
}

/// A broadcast message as it arrives over an edge.
template <class P, class Weight>
P::Message relayed(const typename P::Message& message, [[maybe_unused]] Weight weight) {
  if constexpr (requires { P::relay(message, weight); }) {
    return P::relay(message, weight);
  } else {
    return message;
  }
}

template <class P>
constexpr P::Value initial_value() {
  if constexpr (requires { P::initial; }) return P::initial;
  return {};
}

template <class P>
void report(const P& program, Report<typename P::Value>& out) {
  if constexpr (requires { program.report(out); }) {
    program.report(out);
  } else {
    static_assert(Scalar<typename P::Value>,
                  "blockgraph: name the result's columns in `void report(Report<Value>&) const`");
    out.column("value");
  }
}

}  // namespace pregel
}  // namespace blockgraph
