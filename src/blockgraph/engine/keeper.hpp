// One worker's part in checkpoints. At a barrier it copies its blocks' state, which another thread
// writes while rounds go on. The head of each batch says how far that has come, and once all states
// are on disk the first worker adds the manifest.
#pragma once

#include <future>

#include "blockgraph/engine/active_run.hpp"
#include "blockgraph/engine/checkpoints.hpp"

namespace blockgraph {

class Keeper {
 public:
  Keeper(const Work& work, Seat seat);

  /// Puts a run that has just begun where the chosen checkpoint has it, if there is one.
  void restore(ActiveRun& run) const;

  /// The head is filled in after the round's steps, which gives the disk the most time.
  static void reserve_head(std::vector<Bytes>& batches);
  void write_head(const ActiveRun& run, std::vector<Bytes>& batches);
  void read_heads(std::vector<Decoder>& batches);

  /// After a round's barrier.
  void save_if_due(ActiveRun& run);

 private:
  enum Head : std::uint8_t { is_writing = 1, is_due = 2 };

  void commit(const Manifest& manifest, std::uint64_t previous) const;
  void write_partition() const;

  const BlockGraph& graph_;
  const Checkpoints& checkpoints_;
  Seat seat_;
  Stopwatch since_last_;
  bool is_due_ = false;
  bool has_partition_;
  std::uint64_t committed_ = 0;      ///< The round of the newest whole checkpoint.
  std::optional<Manifest> pending_;  ///< Of the checkpoint whose states are being written.
  Bytes state_;
  std::future<void> writing_;
  std::future<void> committing_;
};

}  // namespace blockgraph
