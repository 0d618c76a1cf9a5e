// A run's section of a batch: its mail, as (block, least key, letters) until `end_of_mail`; then
// its Status, its share of the total and, at the round limit, the blocks that still have work.
#include "blockgraph/engine/active_run.hpp"

#include <fmt/format.h>

#include "blockgraph/support/stopwatch.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

constexpr BlockIndex end_of_mail = UINT32_MAX;

/// Blocks that answer each other for ever must still come to a barrier, where limits apply.
constexpr std::size_t most_steps_per_block = 16;

/// Says where a program's exception arose.
template <class Call, class Place>
void guarded(const AnyProgram& program, const Call& call, const Place& place) {
  try {
    call();
  } catch (const std::exception& error) {
    throw RunError{fmt::format("{} failed {}: {}", program.name, place(), error.what())};
  } catch (...) {
    throw RunError{fmt::format("{} failed {}: it threw something that is not a std::exception",
                               program.name, place())};
  }
}

}  // namespace

ActiveRun::ActiveRun(std::uint32_t number, const AnyProgram& program, const BlockGraph& graph,
                     Seat seat, const RunOptions& options, Scratch& scratch)
    : number_{number},
      program_{program},
      graph_{graph},
      seat_{seat},
      eager_{schedule_for(program, options) == Schedule::eager},
      max_rounds_{options.max_rounds},
      run_{program.run(graph, scratch)},
      ready_{graph.blocks.size()},
      deferred_{graph.blocks.size()},
      posted_{graph.blocks.size()},
      window_{graph, program} {
  turn_.key_step = program.key_step;
  guarded(
      program_,
      [&] {
        if (!run_->start(turn_)) wake_all();
      },
      [] { return "at its start"; });
  // Every worker makes the same starting mail, and keeps what is its own.
  double least_key = infinity;
  for (const Posting& posting : turn_.postings) {
    least_key = std::min(least_key, posting.least_key);
    if (seat_.holds(posting.block)) {
      run_->deliver(posting.block);
      ready_.add(posting.block, posting.least_key);
    } else {
      run_->discard(posting.block);
    }
  }
  turn_.postings.clear();
  window_.advance(least_key, 0);
}

void ActiveRun::wake_all() {
  for (BlockIndex block = seat_.rank; block < graph_.blocks.size(); block += seat_.workers) {
    ready_.add(block, no_key);
  }
}

void ActiveRun::step(BlockIndex block, void (Run::*call)(Turn&)) {
  turn_.block = &graph_.blocks[block];
  turn_.again.reset();
  guarded(
      program_, [&] { ((*run_).*call)(turn_); },
      [&] { return fmt::format("in block {}, round {}", block, turn_.round); });
}

void ActiveRun::route_postings(BlockIndex sender) {
  Counters& counters = record_.counters;
  for (const auto& [block, letters, key] : turn_.postings) {
    (block == sender ? counters.within_block : counters.between_blocks) += letters;
    if (!seat_.holds(block)) counters.for_workers += letters;
    if (eager_ && seat_.holds(block)) {
      run_->deliver(block);
      ready_.add(block, key);
    } else {
      posted_.add(block, key);
    }
  }
  turn_.postings.clear();
}

void ActiveRun::compute(const Network* network) {
  const Stopwatch watch;
  record_ = {};
  turn_.horizon = eager_ ? window_.horizon() : infinity;
  const std::size_t most_steps = most_steps_per_block * (graph_.blocks.size() / seat_.workers + 1);
  for (std::size_t steps = 0; steps < most_steps; ++steps) {
    const auto due = ready_.take(turn_.horizon);
    if (!due) break;
    if (network != nullptr && network->abandoned()) throw Abandoned{};
    step(due->block, &Run::compute);
    ++record_.counters.steps;
    deferred_.remove(due->block);
    if (turn_.again) deferred_.add(due->block, *turn_.again);
    route_postings(due->block);
  }
  while (const auto due = deferred_.take()) ready_.add(due->block, due->key);
  record_.counters.edges_scanned = std::exchange(turn_.edges_scanned, 0);
  record_.counters.within_block += std::exchange(turn_.local_messages, 0);
  record_.compute_seconds = watch.seconds();
}

void ActiveRun::write_sections(std::vector<Bytes>& batches) {
  const auto bytes_for_peers = [&] {
    std::size_t bytes = 0;
    for (unsigned peer = 0; peer < batches.size(); ++peer) {
      bytes += peer == seat_.rank ? 0 : batches[peer].size();
    }
    return bytes;
  };
  const std::size_t bytes_before = bytes_for_peers();
  const bool at_limit = turn_.round + 1 == max_rounds_;
  std::vector<BlockIndex> active;
  if (at_limit) active = posted_.blocks();

  Status status{.run = number_,
                .stop = turn_.stop,
                .next_phase = turn_.next_phase,
                .edges_scanned = record_.counters.edges_scanned,
                .least_key = posted_.least_key()};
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
        program_, [&] { record_.counters.between_workers += run_->pack(due->block, batch); },
        [&] { return fmt::format("with mail for block {}, round {}", due->block, turn_.round); });
    ++status.waiting;
  }
  status.waiting += ready_.size();
  status.least_key = std::min(status.least_key, ready_.least_key());

  tail_.clear();
  encode(tail_, end_of_mail);
  encode(tail_, status);
  run_->pack_total(tail_);
  if (at_limit) {
    std::ranges::copy(ready_.blocks(), std::back_inserter(active));
    encode(tail_, active);
  }
  for (Bytes& batch : batches) batch.append(tail_);
  record_.counters.bytes = bytes_for_peers() - bytes_before;
}

void ActiveRun::read_sections(std::vector<Decoder>& batches, double wait_seconds) {
  const bool at_limit = turn_.round + 1 == max_rounds_;
  std::vector<BlockIndex> active;
  Status all;
  for (Decoder& in : batches) {
    for (BlockIndex block = 0; (block = in.read<BlockIndex>()) != end_of_mail;) {
      if (block >= graph_.blocks.size() || !seat_.holds(block)) {
        throw RunError{"a worker received mail for a block that it does not hold"};
      }
      ready_.add(block, in.read<double>());
      run_->unpack(block, in);
    }
    const auto status = in.read<Status>();
    if (status.run != number_) throw RunError{"workers disagree on which runs are in flight"};
    all.stop |= status.stop;
    all.next_phase |= status.next_phase;
    all.waiting += status.waiting;
    all.edges_scanned += status.edges_scanned;
    all.least_key = std::min(all.least_key, status.least_key);
    run_->merge_total(in);
    if (at_limit) std::ranges::copy(in.read<std::vector<BlockIndex>>(), std::back_inserter(active));
  }

  const bool quiet = all.waiting == 0;
  over_ = all.stop != 0 || (quiet && all.next_phase == 0);
  if (at_limit && !over_) refuse_more_rounds(std::move(active));
  run_->end_round(quiet || over_);
  window_.advance(all.least_key, all.edges_scanned);
  ++turn_.round;
  if (quiet && !over_) {
    ++turn_.phase;
    turn_.next_phase = false;
    wake_all();
  }

  if (records_.size() < most_round_records) records_.emplace_back();
  records_.back().counters += record_.counters;
  records_.back().compute_seconds += record_.compute_seconds;
  records_.back().wait_seconds += wait_seconds;
}

void ActiveRun::finish() {
  for (BlockIndex block = seat_.rank; block < graph_.blocks.size(); block += seat_.workers) {
    step(block, &Run::finish);
  }
}

void ActiveRun::refuse_more_rounds(std::vector<BlockIndex> active) const {
  constexpr std::size_t shown = 20;
  std::ranges::sort(active);
  active.erase(std::unique(active.begin(), active.end()), active.end());
  const std::size_t count = active.size();
  active.resize(std::min(count, shown));
  throw RunError{fmt::format(
      "{} reached the limit of {}, with {}. Raise --max-rounds, or check that the program sends "
      "only what has changed.",
      program_.name, counted(max_rounds_, "round"),
      count == 0 ? std::string{"every block about to begin another phase"}
                 : fmt::format("{} still active: {}{}", counted(count, "block"),
                               fmt::join(active, ", "), count > shown ? ", ..." : ""))};
}

}  // namespace blockgraph
