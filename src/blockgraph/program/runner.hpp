// Joins a typed program to the untyped engine: its state, its mail and its result.
#pragma once

#include <optional>

#include "blockgraph/program/mail_run.hpp"
#include "blockgraph/program/report.hpp"
#include "blockgraph/support/slabs.hpp"

namespace blockgraph {

template <class P>
class Runner final : public MailRun<P> {
  using Value = P::Value;
  using Message = P::Message;

  using Memory = BlockMemory<Value, typename P::State>;

 public:
  Runner(const P& program, const BlockGraph& graph, Scratch& scratch)
      : MailRun<P>{graph, scratch},
        program_{program},
        memories_(graph.blocks.size()),
        inboxes_(graph.blocks.size()) {}

  bool start(Turn& turn) override {
    if constexpr (requires { program_.start(); }) {
      for (auto& [to, message] : program_.start()) this->outbox_.post(to, std::move(message));
      this->announce(turn);
      return true;
    }
    return false;
  }

  void compute(Turn& turn) override {
    Letters<Message>& inbox = inboxes_[turn.block->index];
    this->combine(turn.block->index, inbox);
    take_step(turn, inbox, [&](auto& step) { program_.compute(step); });
    inbox.clear();
    this->announce(turn);
  }

  void finish(Turn& turn) override {
    take_step(turn, {}, [&]([[maybe_unused]] auto& step) {
      if constexpr (requires { program_.finish(step); }) program_.finish(step);
    });
  }

  void pack_values(BlockIndex block, Bytes& out) override {
    encode_each<Value>(out,
                       std::span{memory_of(block).values}.first(this->graph_.blocks[block].owned));
  }

  // Values that are still all alike, as a program that works in its state leaves them, go once.
  void save_block(BlockIndex block, Bytes& out) override {
    if constexpr (Encodable<typename P::State>) {
      encode(out, inboxes_[block]);
      if (!memories_[block]) return;
      Memory& memory = *memories_[block];
      const std::span<const Value> values{memory.values};
      const bool alike =
          std::is_trivially_copyable_v<Value> && values.size() > 1 &&
          std::memcmp(values.data(), values.data() + 1, values.size_bytes() - sizeof(Value)) == 0;
      encode(out, alike);
      encode(out, memory.phases_begun);
      encode(out, memory.kept);
      encode(out, memory.sheets);
      encode(out, memory.state);
      encode_each(out, alike ? values.first(1) : values);
    }
  }

  void load_block(BlockIndex block, Decoder& in) override {
    if constexpr (Encodable<typename P::State>) {
      in.read(inboxes_[block]);
      if (in.done()) return;
      Memory& memory = memory_of(block);
      const bool alike = in.read<std::uint8_t>() != 0;
      in.read(memory.phases_begun);
      in.read(memory.kept);
      in.read(memory.sheets);
      in.read(memory.state);
      if (alike) return void(std::ranges::fill(memory.values, in.read<Value>()));
      in.read_each<Value>(memory.values);
    }
  }

  void save_totals(Bytes& out) override { encode(out, this->totals_); }
  void load_totals(Decoder& in) override { in.read(this->totals_); }

 private:
  Letters<Message>& inbox_of(BlockIndex block) override { return inboxes_[block]; }
  Bytes& sheets_of(BlockIndex block) override { return memory_of(block).sheets; }

  Memory& memory_of(BlockIndex block) {
    auto& memory = memories_[block];
    if (!memory) {
      Value initial{};
      if constexpr (requires { P::initial; }) initial = P::initial;
      memory.emplace(Memory{{this->size_of(block), initial, &arena_}});
    }
    return *memory;
  }

  template <class Body>
  void take_step(Turn& turn, std::span<Letter<Message>> inbox, const Body& body) {
    Memory& memory = memory_of(turn.block->index);
    turn.phase_begins = std::exchange(memory.phases_begun, turn.phase + 1) <= turn.phase;
    resumed_.clear();
    resumed_.swap(memory.kept);
    typename P::Step step{{this->graph_, turn, this->scratch_, resumed_, memory.kept},
                          memory,
                          inbox,
                          this->outbox_,
                          this->totals_};
    body(step);
    memory.sheets.clear();
  }

  const P& program_;
  Slabs arena_;
  std::vector<std::optional<Memory>> memories_;
  std::vector<Letters<Message>> inboxes_;

  Buffer<Vertex> resumed_;
};

template <class P>
class TypedCollector final : public Collector {
  using Value = P::Value;

 public:
  TypedCollector(const P& program, const Names& ids, Ranks* sharers)
      : program_{program}, ids_{ids}, sharers_{sharers} {
    const auto [first, last] = run_of_values(ids, sharers);
    first_ = first;
    values_->resize(last - first);
  }

  void add(std::span<const Id> ids, Decoder& values) override {
    const std::span<Value> own{values_->data(), values_->size()};
    Value passing{};
    for (const Id id : ids) {
      const std::size_t place = rank(id) - first_;
      values.read(place < own.size() ? own[place] : passing);
    }
  }

  Table table() override {
    Report<Value> report{ids_, {*values_, values_}, sharers_};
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
  Ranks* sharers_;
  std::size_t first_ = 0;

  std::shared_ptr<List<Value>> values_ = std::make_shared<List<Value>>();
};

template <class P>
class TypedProgram final : public AnyProgram {
 public:
  explicit TypedProgram(P program) : program_{std::move(program)} {
    needs = P::needs;
    order_free = P::order_free;
    can_be_saved = Encodable<typename P::State>;
  }

  std::unique_ptr<Run> run(const BlockGraph& graph, Scratch& scratch) const override {
    return std::make_unique<Runner<P>>(program_, graph, scratch);
  }
  std::unique_ptr<Collector> collector(const BlockGraph& graph, Ranks* sharers) const override {
    return std::make_unique<TypedCollector<P>>(program_, graph.graph.ids, sharers);
  }

 private:
  P program_;
};

}  // namespace blockgraph
