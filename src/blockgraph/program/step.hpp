// One block's turn to compute: everything that a program can read and do.
#pragma once

#include <memory_resource>

#include "blockgraph/graph/view.hpp"
#include "blockgraph/program/mail.hpp"
#include "blockgraph/program/run.hpp"

namespace blockgraph {

/// The type of a message, state or total that a program does not have.
struct Nothing {
  friend Nothing operator+(Nothing /*a*/, Nothing /*b*/) { return {}; }
};

/// A total that keeps the least of what is added.
template <class T>
struct Least {
  T value = std::numeric_limits<T>::max();
  friend Least operator+(Least a, Least b) { return {std::min(a.value, b.value)}; }
};

/// The part of a step that does not depend on a program's types.
class BlockStep {
 public:
  BlockStep(const BlockGraph& graph, Turn& turn, Scratch& scratch, std::span<const Vertex> resumed,
            Buffer<Vertex>& kept)
      : whole_{graph}, turn_{turn}, scratch_{scratch}, resumed_{resumed}, kept_{kept} {}

  /// The block's out-edges: all of its edges, if the graph is undirected.
  View graph() const { return view(block().out, "out"); }
  /// Its in-edges, turned round. Needs `in_edges`.
  View reversed() const { return directed() ? view(block().in, "in_edges") : graph(); }
  /// Each vertex's distinct neighbours either way, in ascending order. Needs `simple`.
  View simple() const { return view(block().simple, "simple"); }

  const Block& block() const { return *turn_.block; }
  Id id(Vertex v) const { return block().ids[v]; }
  Address address(Vertex v) const { return block().address(v); }
  Address address(Id id) const {
    if (rank(id) >= vertex_count()) throw RunError{"it sent a message to an id that no vertex has"};
    return whole_.address(id);
  }
  const Needs& needs() const { return turn_.needs; }
  bool small_world() const { return whole_.small_world; }
  bool directed() const { return whole_.graph.directed(); }
  /// Of the whole graph.
  std::uint32_t vertex_count() const { return whole_.graph.vertex_count(); }
  std::size_t block_count() const { return whole_.blocks.size(); }

  /// Rounds and phases count from zero.
  std::uint64_t round() const { return turn_.round; }
  std::uint32_t phase() const { return turn_.phase; }
  /// True on this block's first step in the phase. Mail of the phase may already be waiting.
  bool phase_begins() const { return turn_.phase_begins; }

  /// Work with a greater key is likely to be undone: leave it to a later step, with `again`.
  double horizon() const { return turn_.horizon; }
  double key_step() const { return turn_.key_step; }

  /// Computes this block in the next round, with or without mail.
  void again(double key = no_key) { turn_.again = std::min(turn_.again.value_or(key), key); }
  /// The same, and lists `v` in that step's `resumed()`.
  void again(Vertex v, double key = no_key) {
    kept_.push_back(v);
    again(key);
  }
  std::span<const Vertex> resumed() const { return resumed_; }

  /// Once the run falls quiet, wakes every block for another phase instead of ending.
  void next_phase() { turn_.next_phase = true; }
  /// Ends the whole run after this round, dropping any mail.
  void stop() { turn_.stop = true; }

  /// Counts messages that a program passes inside the block by its own means.
  void count_local_messages(std::uint64_t count) { turn_.local_messages += count; }

  /// The worker's one `T`, for temporary work. It holds whatever the last step left in it.
  template <class T>
  T& scratch() const {
    return scratch_.get<T>();
  }

 protected:
  const BlockGraph& whole() const { return whole_; }
  Turn& turn() const { return turn_; }
  /// Throws unless `to` is an owned vertex of some block.
  void check_address(Address to) const;

 private:
  View view(const Adjacency& arcs, const char* need) const {
    if (!arcs.built()) refuse_view(need);
    return {block(), arcs, turn_.edges_scanned};
  }
  [[noreturn]] static void refuse_view(const char* need);

  const BlockGraph& whole_;
  Turn& turn_;
  Scratch& scratch_;
  std::span<const Vertex> resumed_;
  Buffer<Vertex>& kept_;
};

/// What a run keeps for one block between steps.
template <class Value, class State>
struct BlockMemory {
  std::pmr::vector<Value> values;
  State state{};
  Buffer<Vertex> kept;
  Bytes sheets;  ///< That have arrived since its last step.
  std::uint32_t phases_begun = 0;
};

template <class Total>
struct Totals {
  Total added{};  ///< By this worker, in this round.
  Total merged{};
  Total last_round{};
  Total this_phase{};
  Total last_phase{};
};

/// The part of a step that does not depend on how its values are held.
template <class M, class T>
class MailStep : public BlockStep {
 public:
  using Message = M;

  MailStep(const BlockStep& step, std::span<Letter<M>> inbox, Outbox<M>& outbox, Totals<T>& totals)
      : BlockStep{step}, inbox_{inbox}, outbox_{outbox}, totals_{totals} {}

  /// In no fixed order. With a `combine`, at most one letter for each vertex.
  std::span<Letter<M>> inbox() const { return inbox_; }

  /// To the owner of a vertex or ghost of this block, or of any vertex at all.
  void send(Vertex v, Message message) { outbox_.post(address(v), std::move(message)); }
  void send(Id to, Message message) { outbox_.post(address(to), std::move(message)); }
  void send(Address to, Message message) {
    check_address(to);
    outbox_.post(to, std::move(message));
  }

  /// For a program that combines by its own means: the counters take it as `count` messages.
  void send_combined(Vertex v, Message message, std::size_t count) {
    outbox_.count_combined(address(v).block, count - 1);
    send(v, std::move(message));
  }

  /// From an owned vertex to each of its ghosts.
  void publish(Vertex v, const Message& message) {
    for (const Address copy : block().copies_of(v)) outbox_.post(copy, message);
  }

  void add(const T& share) { totals_.added = totals_.added + share; }
  /// The sum of what all blocks added in the last round, and in the whole of the last phase.
  const T& total() const { return totals_.last_round; }
  const T& phase_total() const { return totals_.last_phase; }

 protected:
  Outbox<M>& outbox() const { return outbox_; }

 private:
  std::span<Letter<M>> inbox_;
  Outbox<M>& outbox_;
  Totals<T>& totals_;
};

template <class V, class M, class S, class T>
class TypedStep : public MailStep<M, T> {
 public:
  using Value = V;

  TypedStep(const BlockStep& step, BlockMemory<V, S>& memory, std::span<Letter<M>> inbox,
            Outbox<M>& outbox, Totals<T>& totals)
      : MailStep<M, T>{step, inbox, outbox, totals}, memory_{memory} {}

  /// One for each vertex. A ghost's value is this block's own: only mail joins it to its owner's.
  std::span<Value> values() const { return memory_.values; }
  S& state() const { return memory_.state; }

  /// A sheet is bytes that stand for many messages, with no letter for each vertex. Append it to
  /// what this returns; its block finds it among its `sheets()`.
  Bytes& post_sheet(BlockIndex to, std::size_t messages, double key = no_key) {
    this->turn().postings.push_back({to, messages, key});
    this->outbox().sheets(to).messages += messages;
    return this->outbox().sheets(to).bytes;
  }
  std::span<const char> sheets() const { return memory_.sheets; }

 private:
  BlockMemory<V, S>& memory_;
};

}  // namespace blockgraph
