// Runs programs on a graph's blocks, with workers that are threads or processes.
#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <vector>

#include "blockgraph/engine/metrics.hpp"
#include "blockgraph/program/run.hpp"

namespace blockgraph {

enum class Transport { threads, processes };

enum class Schedule {
  /// A worker delivers mail between its own blocks at once, and takes the block with the least key
  /// first, up to a window above the least key anywhere. Only for programs that are order-free.
  eager,
  /// Each block computes at most once a round.
  lockstep
};

inline constexpr unsigned most_workers = 256;

struct RunOptions {
  unsigned workers = 0;  ///< Zero for the cores available, or the blocks if those are fewer.
  Transport transport = Transport::threads;
  Schedule schedule = Schedule::eager;
  std::uint64_t max_rounds = 0;  ///< A run that needs more fails. Zero for no limit.
  std::size_t capacity = 64;     ///< How many runs may share a round.

  /// A thread cannot be stopped inside `compute`, so a failure is thrown only when all have left
  /// it. If that takes over two seconds this is called first, for a host that would rather exit.
  void (*on_slow_failure)(const std::exception_ptr&) = nullptr;
};

struct Result : Table {
  RunMetrics metrics;
  Schedule schedule = Schedule::lockstep;
  double collect_seconds = 0;       ///< Bringing the values together, after computing.
  std::uint64_t worker_memory = 0;  ///< Peak bytes that worker processes took for themselves.
};

using Programs = std::vector<std::shared_ptr<const AnyProgram>>;

unsigned worker_count(const RunOptions& options, const BlockGraph& graph);

/// The blocks must have what the programs need. One worker on `threads` is the calling thread.
std::vector<Result> run_programs(const BlockGraph& graph, const Programs& programs,
                                 const RunOptions& options);

}  // namespace blockgraph
