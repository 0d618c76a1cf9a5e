// Joins a typed program to the untyped engine: its state, its mail and its result.
#pragma once

#include <optional>

#include "blockgraph/program/mail_codec.hpp"
#include "blockgraph/program/report.hpp"
#include "blockgraph/program/step.hpp"

namespace blockgraph {

template <class P>
class Runner final : public Run {
  using Value = typename P::Value;
  using Message = typename P::Message;
  using Total = typename P::Total;
  using Memory = BlockMemory<Value, typename P::State>;
  static constexpr bool combines = requires(Message m) { P::combine(m, m); };

 public:
  Runner(const P& program, const BlockGraph& graph, Scratch& scratch)
      : program_{program},
        graph_{graph},
        scratch_{scratch},
        letter_index_{scratch.get<LetterIndex>()},
        memories_(graph.blocks.size()),
        inboxes_(graph.blocks.size()),
        outbox_{graph.blocks.size()} {}

  bool start(Turn& turn) override {
    if constexpr (requires { program_.start(); }) {
      for (auto& [to, message] : program_.start()) outbox_.post(to, std::move(message));
      announce(turn);
      return true;
    }
    return false;
  }

  void compute(Turn& turn) override {
    Letters<Message>& inbox = inboxes_[turn.block->index];
    combine(turn.block->index, inbox);
    take_step(turn, inbox, [&](auto& step) { program_.compute(step); });
    inbox.clear();
    announce(turn);
  }

  void finish(Turn& turn) override {
    take_step(turn, {}, [&]([[maybe_unused]] auto& step) {
      if constexpr (requires { program_.finish(step); }) program_.finish(step);
    });
  }

  void deliver(BlockIndex block) override {
    Letters<Message>& posted = outbox_.collect(block);
    Letters<Message>& inbox = inboxes_[block];
    if (inbox.empty()) {
      inbox.swap(posted);
    } else {
      inbox.resize(inbox.size() + posted.size());
      std::move_backward(posted.begin(), posted.end(), inbox.end());
      posted.clear();
    }
  }

  void discard(BlockIndex block) override { outbox_.collect(block).clear(); }

  std::size_t pack(BlockIndex block, Bytes& out) override {
    Letters<Message>& letters = outbox_.collect(block);
    combine(block, letters);
    encode_letters<Message>(out, letters, combines, letter_index_.covering(size_of(block)));
    const std::size_t count = letters.size();
    letters.clear();
    return count;
  }

  void unpack(BlockIndex block, Decoder& in) override {
    decode_letters<Message>(in, size_of(block), inboxes_[block]);
  }

  void pack_total(Bytes& out) override { encode(out, std::exchange(totals_.added, Total{})); }
  void merge_total(Decoder& in) override { totals_.merged = totals_.merged + in.read<Total>(); }
  void end_round(bool phase_ends) override {
    totals_.last_round = std::exchange(totals_.merged, Total{});
    totals_.this_phase = totals_.this_phase + totals_.last_round;
    if (phase_ends) totals_.last_phase = std::exchange(totals_.this_phase, Total{});
  }

  void pack_values(BlockIndex block, Bytes& out) override {
    encode_each<Value>(out, std::span{memory_of(block).values}.first(graph_.blocks[block].owned));
  }

 private:
  Vertex size_of(BlockIndex block) const { return graph_.blocks[block].size(); }

  Memory& memory_of(BlockIndex block) {
    auto& memory = memories_[block];
    if (!memory) {
      Value initial{};
      if constexpr (requires { P::initial; }) initial = P::initial;
      memory.emplace(Memory{{size_of(block), initial, &arena_}});
    }
    return *memory;
  }

  template <class Body>
  void take_step(Turn& turn, std::span<Letter<Message>> inbox, const Body& body) {
    Memory& memory = memory_of(turn.block->index);
    turn.phase_begins = std::exchange(memory.phases_begun, turn.phase + 1) <= turn.phase;
    resumed_.clear();
    resumed_.swap(memory.kept);
    typename P::Step step{
        {graph_, turn, scratch_, resumed_, memory.kept}, memory, inbox, outbox_, totals_};
    body(step);
  }

  void combine([[maybe_unused]] BlockIndex block, [[maybe_unused]] Letters<Message>& letters) {
    if constexpr (combines) {
      combine_letters<Message>(
          letters, letter_index_.covering(size_of(block)),
          [](Message a, Message b) { return P::combine(std::move(a), std::move(b)); });
    }
  }

  void announce(Turn& turn) {
    outbox_.announce([&](BlockIndex block, std::span<const Letter<Message>> letters) {
      double least = no_key;
      if constexpr (requires { P::key(letters[0].message); }) {
        least = infinity;
        for (const auto& letter : letters) {
          least = std::min(least, static_cast<double>(P::key(letter.message)));
        }
      }
      turn.postings.push_back({block, letters.size(), least});
    });
  }

  const P& program_;
  const BlockGraph& graph_;
  Scratch& scratch_;
  LetterIndex& letter_index_;
  std::pmr::monotonic_buffer_resource arena_{storage_resource()};
  std::vector<std::optional<Memory>> memories_;
  std::vector<Letters<Message>> inboxes_;
  Outbox<Message> outbox_;
  Totals<Total> totals_;
  Buffer<Vertex> resumed_;
};

template <class P>
class TypedCollector final : public Collector {
  using Value = typename P::Value;

 public:
  TypedCollector(const P& program, const Names& ids) : program_{program}, ids_{ids} {
    values_->resize(ids.count);
  }

  void add(const Block& block, Decoder& values) override {
    Value* all = values_->data();
    for (const Id id : block.ids.first(block.owned)) values.read(all[rank(id)]);
  }

  Table table() override {
    Report<Value> report{ids_, {*values_, values_}};
    if constexpr (requires { program_.report(report); }) {
      program_.report(report);
    } else {
      report.column("value");
    }
    return report.table();
  }

 private:
  const P& program_;
  const Names& ids_;
  std::shared_ptr<List<Value>> values_ = std::make_shared<List<Value>>();
};

template <class P>
class TypedProgram final : public AnyProgram {
 public:
  explicit TypedProgram(P program) : program_{std::move(program)} {
    needs = P::needs;
    order_free = P::order_free;
  }

  std::unique_ptr<Run> run(const BlockGraph& graph, Scratch& scratch) const override {
    return std::make_unique<Runner<P>>(program_, graph, scratch);
  }
  std::unique_ptr<Collector> collector(const BlockGraph& graph) const override {
    return std::make_unique<TypedCollector<P>>(program_, graph.graph.ids);
  }

 private:
  P program_;
};

}  // namespace blockgraph
