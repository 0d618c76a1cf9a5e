// Topology mutation, as one more vertex program. Blocks never change: each vertex of the original
// graph keeps, as its value, its own copy of its edges and any new vertices that lodge with it.
#pragma once

#include "blockgraph/program/pregel/survivors.hpp"
#include "blockgraph/program/pregel/vertex_program.hpp"

namespace blockgraph::pregel {

/// In the order in which they take effect, which is that of Malewicz and others' paper.
enum class Change : std::uint32_t { remove_edge, remove_vertex, add_vertex, add_edge, message };

struct Heading {
  Id to;
  Change change;
  Id from;
  Id target = no_id;

  auto order() const { return std::tuple{to, change, from}; }
};

template <class P>
struct OwnEdge {
  Id target;
  double weight = 1;
  P::EdgeValue value{};
};

template <class P>
struct Lodger {
  Id id;
  std::uint8_t present = 0;
  std::uint8_t awake = 0;
  P::Value value = initial_value<P>();
  std::vector<OwnEdge<P>> edges;
};

template <class P>
struct Envelope {
  Heading heading;
  P::Message message{};
  P::Value value{};
  double weight = 1;
  P::EdgeValue edge_value{};
};

/// The `vertex` of a program that mutates.
template <class P, class Host>
class MutatingContext {
  using Message = P::Message;

 public:
  MutatingContext(Host& host, Lodger<P>& self) : host_{host}, self_{self} {}

  Id id() const { return self_.id; }
  P::Value& value() const { return self_.value; }
  std::uint64_t superstep() const { return host_.superstep(); }
  /// Of the graph as it was loaded.
  std::uint32_t vertex_count() const { return host_.vertex_count(); }
  bool directed() const { return host_.directed(); }

  /// The vertex may change these as it likes, with immediate effect.
  std::vector<OwnEdge<P>>& edges() const { return self_.edges; }
  std::uint32_t degree() const { return static_cast<std::uint32_t>(self_.edges.size()); }

  void send(Id to, Message message) { post({{to, Change::message, id()}, std::move(message)}); }
  void send(const OwnEdge<P>& edge, Message message) { send(edge.target, std::move(message)); }
  void broadcast(const Message& message) {
    for (const OwnEdge<P>& edge : edges()) send(edge, relayed<P>(message, edge.weight));
  }

  /// An id that the loaded graph does not have. The same number always gives the same id.
  Id new_id(std::uint64_t number) const {
    if (number >= rank(no_id) - vertex_count()) throw RunError{"it made over 2^32 vertices"};
    return id_at(vertex_count() + number);
  }

  /// These take effect before the next superstep.
  void add_vertex(Id added, P::Value value = initial_value<P>()) {
    post({.heading = {added, Change::add_vertex, id()}, .value = std::move(value)});
  }
  void remove_vertex(Id removed) { post({{removed, Change::remove_vertex, id()}}); }
  void add_edge(Id source, Id target, double weight = 1, P::EdgeValue value = {}) {
    post({{source, Change::add_edge, id(), target}, {}, {}, weight, std::move(value)});
  }
  void remove_edge(Id source, Id target) { post({{source, Change::remove_edge, id(), target}}); }

  void add(const P::Total& share) { host_.add(share); }
  const P::Total& total() const { return host_.total(); }
  void vote_to_halt() { self_.awake = 0; }
  void stop() { host_.stop(); }

 private:
  void post(Envelope<P> envelope) {
    const Id to = envelope.heading.to;
    host_.send(to == no_id ? to : id_at(rank(to) % vertex_count()), std::move(envelope));
  }

  Host& host_;
  Lodger<P>& self_;
};

template <class P>
class Mutating : public VertexProgram<std::vector<Lodger<P>>, Envelope<P>, typename P::Total> {
  static_assert(
      !Responds<P> && !requires(const P& p) { p.start(); },
      "blockgraph: a program that mutates can have neither `respond` nor `start`");

 public:
  static constexpr Needs needs = P::needs;

  Mutating(P program, Names ids) : program_{std::move(program)}, ids_{std::move(ids)} {}

  void compute(auto& host, std::span<Envelope<P>> envelopes) const {
    std::vector<Lodger<P>>& lodgers = host.value();
    if (host.superstep() == 0) {
      lodgers.push_back({host.id(), 1, 1});
      for (const auto& edge : host.edges()) lodgers[0].edges.push_back({edge.target, edge.weight});
    }
    std::ranges::stable_sort(envelopes, {}, [](const auto& one) { return one.heading.order(); });
    for (const Envelope<P>& envelope : envelopes) {
      const Id to = envelope.heading.to;
      const auto place = std::ranges::lower_bound(lodgers, to, {}, &Lodger<P>::id);
      if (place == lodgers.end() || place->id != to) lodgers.insert(place, {to});
    }

    std::vector<typename P::Message> messages;
    auto next = envelopes.begin();
    for (Lodger<P>& lodger : lodgers) {
      messages.clear();
      const auto first = next;
      while (next != envelopes.end() && next->heading.to == lodger.id) ++next;
      apply({first, next}, lodger, messages);
      lodger.awake = lodger.present && (lodger.awake || !messages.empty());
      MutatingContext<P, std::remove_reference_t<decltype(host)>> vertex{host, lodger};
      if (lodger.awake) program_.compute(vertex, typename P::Messages{messages});
    }
    std::erase_if(lodgers, [](const Lodger<P>& lodger) { return !lodger.present; });
    if (std::ranges::none_of(lodgers, &Lodger<P>::awake)) host.vote_to_halt();
  }

  void report(Report<std::vector<Lodger<P>>>& out) const {
    std::vector<Id> present;
    for (const auto& lodgers : out.values()) {
      for (const Lodger<P>& lodger : lodgers) present.push_back(lodger.id);
    }
    const Survivors survivors{ids_, present};
    const auto values = std::make_shared<std::vector<typename P::Value>>(present.size());
    for (const auto& lodgers : out.values()) {
      for (const Lodger<P>& lodger : lodgers) (*values)[survivors.place(lodger.id)] = lodger.value;
    }
    Report<typename P::Value> own{survivors.names(), {*values, values}};
    pregel::report(program_, own);
    out.replace_table(survivors.translated(own.table()));
  }

 private:
  static void apply(std::span<Envelope<P>> envelopes, Lodger<P>& lodger,
                    std::vector<typename P::Message>& messages) {
    for (auto& [heading, message, value, weight, edge_value] : envelopes) {
      if constexpr (requires { requires P::creates_missing; }) {
        if (heading.change > Change::add_vertex && !lodger.present) lodger = {lodger.id, 1, 1};
      }
      if (heading.change == Change::add_vertex && !lodger.present) {
        lodger = {lodger.id, 1, 1, std::move(value)};
      } else if (!lodger.present) {
        continue;
      } else if (heading.change == Change::remove_edge) {
        std::erase_if(lodger.edges,
                      [to = heading.target](const auto& e) { return e.target == to; });
      } else if (heading.change == Change::remove_vertex) {
        lodger = {lodger.id};
      } else if (heading.change == Change::add_vertex) {
        if constexpr (requires { P::merge(value, value); })
          lodger.value = P::merge(std::move(lodger.value), std::move(value));
      } else if (heading.change == Change::add_edge) {
        lodger.edges.push_back({heading.target, weight, std::move(edge_value)});
      } else if (!Combines<P> || messages.empty()) {
        messages.push_back(std::move(message));
      } else if constexpr (Combines<P>) {
        messages[0] = P::combine(std::move(messages[0]), std::move(message));
      }
    }
  }

  P program_;
  Names ids_;
};

}  // namespace blockgraph::pregel
