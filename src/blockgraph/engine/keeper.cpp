// A state file is, for each block of its worker: the block, a length, and that many bytes.
#include "blockgraph/engine/keeper.hpp"

namespace blockgraph {
namespace {

constexpr double default_seconds = 30;

/// Throws what the task threw.
void await(std::future<void>& task) {
  if (task.valid()) task.get();
}

}  // namespace

Keeper::Keeper(const Work& work, Seat seat)
    : graph_{work.graph},
      checkpoints_{*work.options.checkpoints},
      seat_{seat},
      has_partition_{graph_.integrity || checkpoints_.chosen()},
      committed_{checkpoints_.chosen().value_or(Manifest{}).round} {}

void Keeper::restore(ActiveRun& run) const {
  const auto& manifest = checkpoints_.chosen();
  if (!manifest) return;
  run.load_progress(manifest->round, manifest->run);
  for (unsigned worker = 0; worker < manifest->workers; ++worker) {
    if (manifest->workers == seat_.workers && worker != seat_.rank) continue;
    const auto path = checkpoints_.files().state(*manifest, worker);
    const auto state = read_sealed(path, false);
    if (!state) throw RunError{"the checkpoint " + path.string() + " vanished as it was read."};
    for (Decoder in{*state}; !in.done();) {
      const auto block = in.read<BlockIndex>();
      const auto record = in.take(in.read<std::uint64_t>());
      if (block < graph_.blocks.size() && seat_.holds(block)) run.load_block(block, record);
    }
  }
}

void Keeper::reserve_head(std::vector<Bytes>& batches) {
  for (Bytes& batch : batches) batch.push_back(0);
}

void Keeper::write_head(const ActiveRun& run, std::vector<Bytes>& batches) {
  const std::uint64_t every = checkpoints_.every();
  const bool due = every != 0
                       ? (run.rounds() + 1) % every == 0
                       : seat_.rank == 0 && !pending_ && since_last_.seconds() > default_seconds;
  if (writing_.valid() &&
      (due || run.at_limit() ||
       writing_.wait_for(std::chrono::seconds{0}) == std::future_status::ready)) {
    writing_.get();
  }
  for (Bytes& batch : batches)
    batch[0] = static_cast<char>((writing_.valid() ? is_writing : 0) | (due ? is_due : 0));
}

void Keeper::read_heads(std::vector<Decoder>& batches) {
  unsigned all = 0;
  for (Decoder& in : batches) all |= in.read<std::uint8_t>();
  is_due_ = (all & is_due) != 0;
  if (!pending_ || (all & is_writing) != 0) return;
  const std::uint64_t previous = std::exchange(committed_, pending_->round);
  if (seat_.rank == 0) {
    await(committing_);
    committing_ = std::async(std::launch::async, &Keeper::commit, this, *pending_, previous);
  }
  pending_.reset();
}

void Keeper::save_if_due(ActiveRun& run) {
  if (!is_due_ || run.is_over()) return;
  state_.clear();
  for (BlockIndex block = seat_.rank; block < graph_.blocks.size(); block += seat_.workers) {
    encode(state_, block);
    const std::size_t start = state_.size() + sizeof(std::uint64_t);
    state_.resize(start);
    run.save_block(block, state_);
    const std::uint64_t length = state_.size() - start;
    std::memcpy(state_.data() + start - sizeof length, &length, sizeof length);
  }
  Manifest& manifest = pending_.emplace(checkpoints_.blank());
  manifest.round = run.rounds();
  manifest.workers = seat_.workers;
  manifest.run = run.save_progress();
  const bool with_partition = seat_.rank == 0 && !std::exchange(has_partition_, true);
  writing_ =
      std::async(std::launch::async,
                 [this, with_partition, path = checkpoints_.files().state(manifest, seat_.rank)] {
                   if (with_partition) write_partition();
                   write_sealed(path, state_);
                 });
  since_last_.lap();
}

void Keeper::write_partition() const {
  Bytes body;
  encode(body, SavedPartition{graph_.method, graph_.seed, graph_.assignment()});
  write_sealed(checkpoints_.files().partition(), body);
}

void Keeper::commit(const Manifest& manifest, std::uint64_t previous) const {
  Bytes body;
  encode(body, manifest);
  write_sealed(checkpoints_.files().manifest(manifest.round), body);
  checkpoints_.files().remove(
      [&](std::uint64_t round) { return round < manifest.round && round != previous; });
}

}  // namespace blockgraph
