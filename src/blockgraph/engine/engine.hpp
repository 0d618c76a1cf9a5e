// Runs programs on a graph's blocks, with workers that are threads, processes or the threads of
// many hosts.
#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "blockgraph/engine/feed.hpp"
#include "blockgraph/engine/metrics.hpp"
#include "blockgraph/program/run.hpp"

namespace blockgraph {

class Checkpoints;
class Cluster;

enum class Transport { threads, processes, tcp };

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
  double memory = infinity;      ///< Bytes of state that the queries in flight should stay within.
  double timeout = infinity;     ///< Seconds after its start at which a query is ended.

  double failure_seconds = 10;         ///< After which a frozen worker process is lost.
  double resident_bytes = infinity;    ///< A store's pages are given back to stay within this.
  Checkpoints* checkpoints = nullptr;  ///< For one program, once they have begun.
  Cluster* cluster = nullptr;          ///< For `tcp`.
  bool whole_result = true;  ///< If not, each rank of a cluster gets only an even run of its rows.

  /// A thread cannot be stopped inside `compute`, so a failure is thrown only when all have left
  /// it. If that takes over two seconds this is called first, for a host that would rather exit.
  void (*on_slow_failure)(const std::exception_ptr&) = nullptr;
};

struct Result : Table {
  RunMetrics metrics;
  Schedule schedule = Schedule::lockstep;
  double collect_seconds = 0;       ///< Bringing the values together, after computing.
  std::uint64_t worker_memory = 0;  ///< Peak bytes that worker processes took for themselves.
  unsigned recoveries = 0;          ///< How often a lost worker was replaced.
};

using Programs = std::vector<std::shared_ptr<const AnyProgram>>;

unsigned worker_count(const RunOptions& options, const BlockGraph& graph);

/// The blocks must have what the programs need. One worker on `threads` is the calling thread.
std::vector<Result> run_programs(const BlockGraph& graph, const Programs& programs,
                                 const RunOptions& options);

enum class Ending : std::uint8_t { answered, timed_out, failed };

struct Reply {
  std::uint64_t ticket = 0;
  Ending ending = Ending::answered;
  std::span<const char> body;  ///< The query's total and findings, or why it failed.
};

/// They are called one at a time, on a thread that the workers wait for.
struct Listener {
  std::function<void()> on_ready;  ///< The workers have met, and have built their local indexes.
  std::function<void(std::span<const Reply>)> on_replies;  ///< Those of one round.
};

struct Served {
  RunMetrics metrics;  ///< With one record for each worker, of all its rounds.
  std::uint64_t worker_memory = 0;
};

/// Runs `program` once for each query in the feed, until that is closed. A query that throws or
/// runs out of time ends alone; only the failure of a worker is thrown.
Served answer_queries(const BlockGraph& graph, std::shared_ptr<const AnyProgram> program,
                      Feed& feed, const RunOptions& options, const Listener& listener);

}  // namespace blockgraph
