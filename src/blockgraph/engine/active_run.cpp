#include "blockgraph/engine/active_run.hpp"

#include <fmt/format.h>

#include "blockgraph/support/stopwatch.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

/// Blocks that answer each other for ever must still come to a barrier, where limits apply.
constexpr std::size_t most_steps_per_block = 16;

constexpr std::size_t most_spare_bytes = 4096;

}  // namespace

ActiveRun::ActiveRun(const AnyProgram& program, const Work& work, Seat seat, Scratch& scratch)
    : program_{program},
      graph_{work.graph},
      options_{work.options},
      pager_{work.pager},
      seat_{seat},
      is_query_{work.feed != nullptr},
      eager_{schedule_for(program, options_) == Schedule::eager},
      run_{program.run(graph_, scratch)},
      first_window_{graph_, program},
      ready_{graph_.blocks.size()},
      deferred_{graph_.blocks.size()},
      posted_{graph_.blocks.size()},
      window_{first_window_} {}

void ActiveRun::begin(const Admission::Entrant& entrant) {
  number_ = entrant.number;
  order_ = entrant.order;
  if (seat_.rank == 0 && options_.timeout < infinity) {
    order_.expires = std::min(order_.expires, clock_seconds() + options_.timeout);
  }
  for (Agenda* agenda : {&ready_, &deferred_, &posted_}) agenda->clear();
  window_ = first_window_;
  turn_ = {.needs = program_.needs,
           .key_step = program_.key_step,
           .postings = std::move(turn_.postings),
           .findings = std::move(turn_.findings)};
  turn_.postings.clear();
  turn_.findings.clear();
  records_.clear();
  ending_ = Ending::answered;
  over_ = false;
  try {
    guarded(
        [&] {
          Decoder request{entrant.request};
          run_->pose(request);
          if (!run_->start(turn_)) wake_all();
        },
        [] { return "at its start"; });
    take_starting_mail();
  } catch (const ProgramError& error) {
    fail(error.what());
  }
}

void ActiveRun::take_starting_mail() {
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
  if (pager_ != nullptr) pager_->admit(*turn_.block);
  guarded([&] { ((*run_).*call)(turn_); },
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
  record_.counters.touched = std::exchange(turn_.touched, 0);
}

void ActiveRun::play(const Network* network, double now, std::vector<Bytes>& batches) {
  record_ = {};
  sizes_.clear();
  for (const Bytes& batch : batches) sizes_.push_back(batch.size());
  if (now > order_.expires && ending_ == Ending::answered) ending_ = Ending::timed_out;
  try {
    // Reading the clock would be a good part of a query's round.
    const double before = is_query_ ? 0 : watch_.seconds();
    if (ending_ == Ending::answered) compute(network);
    record_.compute_seconds = is_query_ ? 0 : watch_.seconds() - before;
    write_sections(batches);
  } catch (const ProgramError& error) {
    fail(error.what());
    for (unsigned peer = 0; peer < batches.size(); ++peer) batches[peer].resize(sizes_[peer]);
    write_sections(batches);
  }
  for (unsigned peer = 0; peer < batches.size(); ++peer) {
    if (peer != seat_.rank) record_.counters.bytes += batches[peer].size() - sizes_[peer];
  }
}

void ActiveRun::fail(const std::string& why) {
  if (!is_query_) throw RunError{why};
  run_->drop_mail();
  ending_ = Ending::failed;
  failure_ = why;
}

void ActiveRun::pack_answer(Bytes& out) {
  const std::size_t start = out.size();
  out.extend(sizeof(AnswerHeader));
  if (ending_ == Ending::answered) {
    run_->pack_answer(out);
    out.append(findings_);
  } else if (ending_ == Ending::failed) {
    out.append(failure_);
  }
  findings_.clear();
  if (findings_.capacity() > most_spare_bytes) findings_ = {};
  const AnswerHeader header{order_.ticket, out.size() - start - sizeof header, ending_};
  std::memcpy(out.data() + start, &header, sizeof header);
}

void ActiveRun::finish() {
  for (BlockIndex block = seat_.rank; block < graph_.blocks.size(); block += seat_.workers) {
    step(block, &Run::finish);
  }
}

// The window is left out: it soon finds its place again, and no answer depends on it.
std::vector<char> ActiveRun::save_progress() {
  Bytes out;
  encode(out, turn_.phase);
  encode(out, turn_.next_phase);
  run_->save_totals(out);
  return {out.begin(), out.end()};
}

void ActiveRun::load_progress(std::uint64_t round, std::span<const char> saved) {
  Decoder in{saved};
  turn_.round = round;
  in.read(turn_.phase);
  turn_.next_phase = in.read<std::uint8_t>() != 0;
  run_->load_totals(in);
  ready_.clear();
}

void ActiveRun::save_block(BlockIndex block, Bytes& out) {
  const auto key = ready_.key_of(block);
  encode(out, key.has_value());
  encode(out, key.value_or(0));
  run_->save_block(block, out);
}

void ActiveRun::load_block(BlockIndex block, std::span<const char> saved) {
  Decoder in{saved};
  const bool waits = in.read<std::uint8_t>() != 0;
  if (const auto key = in.read<double>(); waits) ready_.add(block, key);
  run_->load_block(block, in);
  if (!in.done())
    throw InputError{"the checkpoint does not fit the state of " + program_.name + "."};
}

std::string ActiveRun::describe_limit(std::vector<BlockIndex> active) const {
  constexpr std::size_t shown = 20;
  std::ranges::sort(active);
  active.erase(std::unique(active.begin(), active.end()), active.end());
  const std::size_t count = active.size();
  active.resize(std::min(count, shown));
  return fmt::format(
      "{} reached the limit of {}, with {}. Raise --max-rounds, or check that the program sends "
      "only what has changed.",
      program_.name, counted(options_.max_rounds, "round"),
      count == 0 ? std::string{"every block about to begin another phase"}
                 : fmt::format("{} still active: {}{}", counted(count, "block"),
                               fmt::join(active, ", "), count > shown ? ", ..." : ""));
}

}  // namespace blockgraph
