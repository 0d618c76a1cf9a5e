// Joins a typed query program to the engine. A query costs what it touches: nothing here is as
// large as the graph's list of blocks, and what a query frees is there for the next.
#pragma once

#include "blockgraph/program/mail_run.hpp"
#include "blockgraph/program/query/step.hpp"

namespace blockgraph {

template <class P>
class QueryRunner final : public MailRun<P> {
  using Value = P::Value;
  using Message = P::Message;
  using Total = P::Total;
  using Place = Visit<Value, Message, typename P::State>;
  using Places = std::vector<std::unique_ptr<Place>>;
  static constexpr std::size_t most_spare_letters = 256;

 public:
  QueryRunner(const P& program, const BlockGraph& graph, Scratch& scratch)
      : MailRun<P>{graph, scratch},
        program_{program},
        by_block_{static_cast<std::uint32_t>(graph.blocks.size())},
        spares_{scratch.get<Places>()} {}

  void pose(Decoder& request) override { request.read(query_); }

  bool start(Turn& turn) override {
    if constexpr (requires { program_.start(query_); }) {
      for (auto& [to, message] : program_.start(query_)) this->outbox_.post(to, std::move(message));
      this->announce(turn);
      return true;
    }
    return false;
  }

  void compute(Turn& turn) override {
    Place& visit = visit_to(turn.block->index);
    this->combine(turn.block->index, visit.inbox);
    turn.phase_begins = std::exchange(visit.phases_begun, turn.phase + 1) <= turn.phase;
    resumed_.clear();
    resumed_.swap(visit.kept);
    const std::size_t values_before = visit.values.size();
    typename P::Step step{{{this->graph_, turn, this->scratch_, resumed_, visit.kept},
                           visit.inbox,
                           this->outbox_,
                           this->totals_},
                          query_,
                          visit,
                          so_far_};
    program_.compute(step);
    visit.inbox.clear();
    this->announce(turn);
    turn.touched += visit.values.size() - std::min(values_before, visit.values.size());
    turn.held_bytes -= std::exchange(visit.counted_bytes, visit.bytes());
    turn.held_bytes += visit.counted_bytes;
  }

  void end_round(bool phase_ends) override {
    MailRun<P>::end_round(phase_ends);
    so_far_ = so_far_ + this->totals_.last_round;
  }

  void pack_answer(Bytes& out) override { encode(out, so_far_); }

  void release() override {
    for (auto& visit : visits_) {
      visit->inbox.clear();
      if (visit->inbox.capacity() > most_spare_letters) visit->inbox = {};
      *visit = {.inbox = std::move(visit->inbox)};
      spares_.push_back(std::move(visit));
    }
    visits_.clear();
    by_block_.clear();
    resumed_ = {};
    this->totals_ = {};
    so_far_ = {};
  }

 private:
  Letters<Message>& inbox_of(BlockIndex block) override { return visit_to(block).inbox; }

  Place& visit_to(BlockIndex block) {
    Place*& known = by_block_[block];
    if (known != nullptr) return *known;
    if (spares_.empty()) spares_.push_back(std::make_unique<Place>());
    known = visits_.emplace_back(std::move(spares_.back())).get();
    spares_.pop_back();
    Value initial{};
    if constexpr (requires { P::initial; }) initial = P::initial;
    known->values = SparseMap<Value>{this->size_of(block), std::move(initial)};
    return *known;
  }

  const P& program_;
  P::Query query_{};
  Total so_far_{};
  Places visits_;
  SparseMap<Place*> by_block_;
  Places& spares_;  ///< The worker's.
  Buffer<Vertex> resumed_;
};

}  // namespace blockgraph
