#include "blockgraph/engine/engine.hpp"

#include <mutex>

#include <fmt/core.h>

#include "blockgraph/engine/launch.hpp"
#include "blockgraph/support/parallel.hpp"
#include "blockgraph/support/progress.hpp"
#include "blockgraph/support/stopwatch.hpp"

namespace blockgraph {

unsigned worker_count(const RunOptions& options, const BlockGraph& graph) {
  if (options.workers > most_workers) {
    throw UsageError{fmt::format("a run can have at most {} workers", most_workers)};
  }
  if (options.workers != 0) return options.workers;
  return std::min({available_cores(), most_workers, static_cast<unsigned>(graph.blocks.size())});
}

std::vector<Result> run_programs(const BlockGraph& graph, const Programs& programs,
                                 const RunOptions& options) {
  if (options.capacity == 0) throw UsageError{"the capacity must be at least one run"};
  const ProgressPhase phase{"computing", 0, "round"};
  const Work work{graph, programs, options, worker_count(options, graph)};
  std::vector<std::unique_ptr<Collector>> collectors;
  for (const auto& program : programs) collectors.push_back(program->collector(graph));
  std::vector<Result> results(programs.size());
  for (Result& result : results) result.metrics.by_worker.resize(work.workers);

  std::mutex mutex;
  std::optional<Stopwatch> collecting;
  const auto hand_back = [&](std::span<const char> piece) {
    Decoder in{piece};
    const auto header = in.read<PieceHeader>();
    if (const std::lock_guard lock{mutex}; header.kind == Piece::metrics) {
      auto worker = in.read<WorkerMetrics>();
      RunMetrics& metrics = results[header.run].metrics;
      metrics.rounds = worker.rounds;
      metrics.compute_seconds = std::max(metrics.compute_seconds, worker.seconds);
      metrics.by_worker[worker.rank] = std::move(worker.records);
      return;
    } else if (!collecting) {
      collecting.emplace();
    }
    collectors[header.run]->add(graph.blocks[header.block], in);
  };

  std::uint64_t worker_memory = 0;
  if (options.transport == Transport::processes) {
    worker_memory = launch_processes(work, hand_back);
  } else {
    launch_threads(work, hand_back);
  }
  for (std::size_t i = 0; i < results.size(); ++i) {
    static_cast<Table&>(results[i]) = collectors[i]->table();
    results[i].schedule = schedule_for(*programs[i], options);
    results[i].worker_memory = worker_memory;
    results[i].collect_seconds = collecting ? collecting->seconds() : 0;
  }
  return results;
}

}  // namespace blockgraph
