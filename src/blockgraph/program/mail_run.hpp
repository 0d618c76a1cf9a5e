// The mail and the totals of a typed run, which jobs and queries handle alike.
#pragma once

#include "blockgraph/program/mail_codec.hpp"
#include "blockgraph/program/step.hpp"

namespace blockgraph {

template <class P>
class MailRun : public Run {
  using Message = P::Message;
  using Total = P::Total;
  static constexpr bool combines = requires(Message m) { P::combine(m, m); };

 public:
  void deliver(BlockIndex block) override {
    if (Sheets& sheets = outbox_.sheets(block); !sheets.bytes.empty()) {
      sheets_of(block).append(sheets.bytes);
      sheets.bytes.clear();
      sheets.messages = 0;
    }
    Letters<Message>& posted = outbox_.collect(block);
    Letters<Message>& inbox = inbox_of(block);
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
    auto& [sheets, on_sheets] = outbox_.sheets(block);
    combine(block, letters);
    encode(out, Contents{!letters.empty(), !sheets.empty()});
    if (!letters.empty())
      encode_letters<Message>(out, letters, combines, letter_index_.covering(size_of(block)));
    if (!sheets.empty()) {
      encode(out, std::uint64_t{sheets.size()});
      out.append(sheets);
    }
    const std::size_t count = letters.size() + std::exchange(on_sheets, 0);
    letters.clear();
    sheets.clear();
    return count;
  }

  void unpack(BlockIndex block, Decoder& in) override {
    const auto contents = in.read<Contents>();
    if (contents.letters != 0) decode_letters<Message>(in, size_of(block), inbox_of(block));
    if (contents.sheets != 0) sheets_of(block).append(in.take(in.read<std::uint64_t>()));
  }

  void drop_mail() override {
    outbox_ = Outbox<Message>{graph_.blocks.size()};
    letter_index_ = {};
  }

  void pack_total(Bytes& out) override { encode(out, std::exchange(totals_.added, Total{})); }
  void merge_total(Decoder& in) override { totals_.merged = totals_.merged + in.read<Total>(); }
  void end_round(bool phase_ends) override {
    totals_.last_round = std::exchange(totals_.merged, Total{});
    totals_.this_phase = totals_.this_phase + totals_.last_round;
    if (phase_ends) totals_.last_phase = std::exchange(totals_.this_phase, Total{});
  }

 protected:
  MailRun(const BlockGraph& graph, Scratch& scratch)
      : graph_{graph},
        scratch_{scratch},
        outbox_{scratch.get<Outbox<Message>>()},
        letter_index_{scratch.get<LetterIndex>()} {
    outbox_.cover(graph.blocks.size());
  }

  virtual Letters<Message>& inbox_of(BlockIndex block) = 0;
  virtual Bytes& sheets_of(BlockIndex /*block*/) { throw RunError{"a query received a sheet"}; }

  Vertex size_of(BlockIndex block) const { return graph_.blocks[block].size(); }

  void combine([[maybe_unused]] BlockIndex block, [[maybe_unused]] Letters<Message>& letters) {
    if constexpr (combines) {
      combine_letters<Message>(
          letters, letter_index_.covering(size_of(block)),
          [](Message a, Message b) { return P::combine(std::move(a), std::move(b)); });
    }
  }

  /// Tells the engine what has been posted since the last call.
  void announce(Turn& turn) {
    outbox_.announce(
        [&](BlockIndex block, std::span<const Letter<Message>> letters, std::size_t combined) {
          double least = no_key;
          if constexpr (requires { P::key(letters[0].message); }) {
            least = infinity;
            for (const auto& letter : letters) {
              least = std::min(least, static_cast<double>(P::key(letter.message)));
            }
          }
          turn.postings.push_back({block, letters.size() + combined, least});
        });
  }

  const BlockGraph& graph_;
  Scratch& scratch_;
  Outbox<Message>& outbox_;  ///< The worker's: a run empties it before the next one computes.
  Totals<Total> totals_;

 private:
  struct Contents {
    std::uint8_t letters : 4;
    std::uint8_t sheets : 4;
  };

  LetterIndex& letter_index_;
};

}  // namespace blockgraph
