// A run's section of a batch. A worker that has nothing to say of a run writes none.
//
//     the run's number, and flags
//     if it ended:    how, and why; nothing else follows
//     if eager:       the edges scanned, and the least key that waits
//     the worker's share of the total
//     at the limit:   the blocks that still have work
//     with findings:  those, for the first worker alone
//     with mail:      (block, least key, letters) until `end_of_mail`
#include <fmt/core.h>

#include "blockgraph/engine/active_run.hpp"

namespace blockgraph {
namespace {

constexpr BlockIndex end_of_mail = UINT32_MAX;

enum Flag : std::uint8_t {
  has_mail = 1,
  has_work = 2,  ///< Some block waits: one of this worker's, or one that it wrote to.
  has_findings = 4,
  stops = 8,
  wants_phase = 16,
  ended = 32
};

}  // namespace

void ActiveRun::write_sections(std::vector<Bytes>& batches) {
  const auto flag = [](bool set, Flag bit) { return set ? bit : 0; };
  const auto flags = static_cast<std::uint8_t>(
      ending_ != Ending::answered
          ? ended
          : flag(posted_.size() > 0, has_mail) |
                flag(posted_.size() + ready_.size() > 0, has_work) |
                flag(!turn_.findings.empty(), has_findings) | flag(turn_.stop, stops) |
                flag(turn_.next_phase, wants_phase));
  if (flags == 0 && record_.counters.steps == 0) return;

  status_.clear();
  encode(status_, number_);
  encode(status_, flags);
  if (flags == ended) {
    encode(status_, ending_);
    encode(status_, ending_ == Ending::failed ? failure_ : "");
  } else {
    if (eager_) {
      encode(status_, record_.counters.edges_scanned);
      encode(status_, std::min(posted_.least_key(), ready_.least_key()));
    }
    run_->pack_total(status_);
    if (at_limit()) {
      std::vector<BlockIndex> active = posted_.blocks();
      active.append_range(ready_.blocks());
      encode(status_, active);
    }
  }
  for (Bytes& batch : batches) batch.append(status_);
  if ((flags & has_findings) != 0) {
    encode(batches[0], static_cast<std::uint64_t>(turn_.findings.size()));
    batches[0].append(turn_.findings);
    turn_.findings.clear();
  }
  if ((flags & has_mail) != 0) write_mail(batches);
}

void ActiveRun::write_mail(std::vector<Bytes>& batches) {
  while (const auto due = posted_.take()) {
    const auto [block, key] = *due;
    if (seat_.holds(block)) {
      run_->deliver(block);
      ready_.add(block, key);
      continue;
    }
    Bytes& batch = batches[seat_.worker_of(block)];
    encode(batch, block);
    encode(batch, key);
    guarded(
        [&] { record_.counters.between_workers += run_->pack(due->block, batch); },
        [&] { return fmt::format("with mail for block {}, round {}", due->block, turn_.round); });
  }
  for (Bytes& batch : batches) encode(batch, end_of_mail);
}

void ActiveRun::read_section(Decoder& in, Status& all) {
  if (in.done() || Decoder{in}.read<std::uint32_t>() != number_) return;
  in.take(sizeof number_);
  const auto flags = in.read<std::uint8_t>();
  if (flags == ended) {
    const auto ending = in.read<Ending>();
    auto failure = in.read<std::string>();
    if ((all.flags & ended) == 0)
      std::tie(ending_, failure_) = std::pair{ending, std::move(failure)};
    all.flags |= ended;
    return;
  }
  all.flags |= flags;
  if (eager_) {
    all.edges_scanned += in.read<std::uint64_t>();
    all.least_key = std::min(all.least_key, in.read<double>());
  }
  run_->merge_total(in);
  if (at_limit()) all.active.append_range(in.read<std::vector<BlockIndex>>());
  if ((flags & has_findings) != 0 && seat_.rank == 0)
    findings_.append(in.take(in.read<std::uint64_t>()));
  if ((flags & has_mail) == 0) return;
  for (BlockIndex block = 0; (block = in.read<BlockIndex>()) != end_of_mail;) {
    if (block >= graph_.blocks.size() || !seat_.holds(block)) {
      throw RunError{"a worker received mail for a block that it does not hold"};
    }
    ready_.add(block, in.read<double>());
    run_->unpack(block, in);
  }
}

void ActiveRun::read_sections(std::vector<Decoder>& batches, double wait_seconds) {
  Status all;
  for (Decoder& in : batches) read_section(in, all);

  const bool quiet = (all.flags & has_work) == 0;
  over_ = (all.flags & (stops | ended)) != 0 || (quiet && (all.flags & wants_phase) == 0);
  if (at_limit() && !over_) {
    fail(describe_limit(std::move(all.active)));
    over_ = true;
  }
  run_->end_round(quiet || over_);
  window_.advance(all.least_key, all.edges_scanned);
  ++turn_.round;
  if (options_.checkpoints != nullptr) turn_.next_phase = (all.flags & wants_phase) != 0;
  if (quiet && !over_) {
    ++turn_.phase;
    turn_.next_phase = false;
    if (!is_query_) wake_all();
    // A query wakes only the blocks that it has reached.
    for (const BlockIndex block : ready_.known_blocks()) ready_.add(block, no_key);
  }

  if (records_.size() < (is_query_ ? 1 : most_round_records)) records_.emplace_back();
  records_.back().counters += record_.counters;
  records_.back().compute_seconds += record_.compute_seconds;
  records_.back().wait_seconds += wait_seconds;
}

}  // namespace blockgraph
