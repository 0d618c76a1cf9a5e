#include "blockgraph/engine/engine.hpp"

#include <mutex>

#include <fmt/core.h>

#include "blockgraph/engine/launch.hpp"
#include "blockgraph/support/parallel.hpp"
#include "blockgraph/support/progress.hpp"
#include "blockgraph/support/stopwatch.hpp"

namespace blockgraph {
namespace {

/// Returns the peak bytes that worker processes took for themselves.
std::uint64_t launch(const Work& work, const HandBack& hand_back) {
  if (work.options.capacity == 0) throw UsageError{"the capacity must be at least one run"};
  if (work.options.transport == Transport::processes) return launch_processes(work, hand_back);
  launch_threads(work, hand_back);
  return 0;
}

void add_metrics(RunMetrics& metrics, WorkerMetrics worker) {
  metrics.rounds = worker.rounds;
  metrics.compute_seconds = std::max(metrics.compute_seconds, worker.seconds);
  metrics.by_worker[worker.rank] = std::move(worker.records);
}

}  // namespace

unsigned worker_count(const RunOptions& options, const BlockGraph& graph) {
  if (options.workers > most_workers) {
    throw UsageError{fmt::format("a run can have at most {} workers", most_workers)};
  }
  if (options.workers != 0) return options.workers;
  return std::min({available_cores(), most_workers, static_cast<unsigned>(graph.blocks.size())});
}

std::vector<Result> run_programs(const BlockGraph& graph, const Programs& programs,
                                 const RunOptions& options) {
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
      add_metrics(results[header.run].metrics, in.read<WorkerMetrics>());
      return;
    } else if (!collecting) {
      collecting.emplace();
    }
    collectors[header.run]->add(graph.blocks[header.block], in);
  };

  const std::uint64_t worker_memory = launch(work, hand_back);
  for (std::size_t i = 0; i < results.size(); ++i) {
    static_cast<Table&>(results[i]) = collectors[i]->table();
    results[i].schedule = schedule_for(*programs[i], options);
    results[i].worker_memory = worker_memory;
    results[i].collect_seconds = collecting ? collecting->seconds() : 0;
  }
  return results;
}

Served answer_queries(const BlockGraph& graph, std::shared_ptr<const AnyProgram> program,
                      Feed& feed, const RunOptions& options, const Listener& listener) {
  const Programs programs{std::move(program)};
  const Work work{graph, programs, options, worker_count(options, graph), &feed};
  Served served;
  served.metrics.by_worker.resize(work.workers);
  std::mutex mutex;
  std::vector<Reply> replies;
  served.worker_memory = launch(work, [&](std::span<const char> piece) {
    const std::lock_guard lock{mutex};
    Decoder in{piece};
    const Piece kind = in.read<PieceHeader>().kind;
    if (kind == Piece::metrics) return add_metrics(served.metrics, in.read<WorkerMetrics>());
    if (kind == Piece::ready) return listener.on_ready();
    for (replies.clear(); !in.done();) {
      const auto header = in.read<AnswerHeader>();
      replies.push_back({header.ticket, header.ending, in.take(header.bytes)});
    }
    listener.on_replies(replies);
  });
  return served;
}

}  // namespace blockgraph
