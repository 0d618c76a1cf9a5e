// Measurements are data: workers record them, and nothing here prints.
#pragma once

#include <cstdint>
#include <vector>

namespace blockgraph {

struct Counters {
  std::uint64_t steps = 0;  ///< Calls of `compute`.
  std::uint64_t edges_scanned = 0;
  std::uint64_t within_block = 0;     ///< Messages to the sender's own block.
  std::uint64_t between_blocks = 0;   ///< Messages to another block, before combining.
  std::uint64_t for_workers = 0;      ///< Those of them whose block is on another worker.
  std::uint64_t between_workers = 0;  ///< What was left of those after combining.
  std::uint64_t bytes = 0;            ///< Of the batches sent to other workers.
  std::uint64_t touched = 0;          ///< Vertices that queries looked at.

  Counters& operator+=(const Counters& more);
};

/// One worker's part in one round of one run.
struct RoundRecord {
  Counters counters;
  double compute_seconds = 0;
  double wait_seconds = 0;  ///< At the barrier.
};

/// Rounds past this many are added to the last record, so that records cannot outgrow the graph.
inline constexpr std::size_t most_round_records = 100'000;

struct RunMetrics {
  std::uint64_t rounds = 0;
  std::uint64_t first_round = 0;  ///< That has a record: the round of the checkpoint, if resumed.
  double compute_seconds = 0;     ///< From blocks in memory to every answer in its worker's memory.
  std::vector<std::vector<RoundRecord>> by_worker;

  std::size_t recorded_rounds() const { return by_worker.empty() ? 0 : by_worker[0].size(); }
  Counters of_round(std::size_t round) const;
  Counters total() const;
};

}  // namespace blockgraph
