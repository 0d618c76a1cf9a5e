// Request-respond, from Yan, Cheng, Lu and Ng's Pregel+. A block asks each vertex once, however
// many of its own vertices want to know, so a popular vertex answers blocks and not vertices.
// A superstep takes two rounds: requests leave with the first, and responses with the second.
#pragma once

#include "blockgraph/program/pregel/vertex_program.hpp"

namespace blockgraph::pregel {

/// A program with no `respond` has its messages travel bare.
template <class P>
struct Requests {
  using Wire = P::Message;
  static constexpr unsigned rounds = 1;

  static Wire wrap(Wire message) { return message; }
};

template <Responds P>
struct Requests<P> {
  using Response = decltype(std::declval<const P&>().respond(std::declval<typename P::Value>()));
  static constexpr unsigned rounds = 2;

  enum class Kind : std::uint32_t { message, request, response };
  struct Wire {
    Kind kind;
    BlockIndex asker;
    std::uint32_t ticket;  ///< The request's place in `asked`.
    P::Message message;
    Response response;
  };
  static Wire wrap(P::Message message) {
    return {.kind = Kind::message, .message = std::move(message)};
  }

  std::vector<Id> wanted;
  std::vector<Id> asked;
  std::vector<Response> responses;

  template <class Step>
  void ask(Step& step) {
    std::ranges::sort(wanted);
    asked.assign(wanted.begin(), std::unique(wanted.begin(), wanted.end()));
    wanted.clear();
    responses.resize(asked.size());
    for (std::uint32_t i = 0; i < asked.size(); ++i)
      step.send(asked[i], {Kind::request, step.block().index, i});
  }

  /// Deals with a request or a response. False for a message.
  template <class Step>
  bool handle(const P& program, Step& step, Letter<Wire>& letter) {
    Wire& wire = letter.message;
    if (wire.kind == Kind::response) responses.at(wire.ticket) = std::move(wire.response);
    if (wire.kind == Kind::request) {
      step.send(
          Address{wire.asker, 0},
          {Kind::response, 0, wire.ticket, {}, program.respond(step.values()[letter.vertex])});
    }
    return wire.kind != Kind::message;
  }

  const Response& of(Id id) const {
    const auto found = std::ranges::lower_bound(asked, id);
    if (found == asked.end() || *found != id)
      throw RunError{"it read a response that it did not request in the superstep before"};
    return responses[static_cast<std::size_t>(found - asked.begin())];
  }
};

}  // namespace blockgraph::pregel
