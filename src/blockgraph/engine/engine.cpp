#include "blockgraph/engine/engine.hpp"

#include <mutex>

#include <fmt/core.h>

#include "blockgraph/engine/checkpoints.hpp"
#include "blockgraph/engine/gathering.hpp"
#include "blockgraph/engine/launch.hpp"
#include "blockgraph/support/parallel.hpp"
#include "blockgraph/support/progress.hpp"
#include "blockgraph/transport/cluster.hpp"

namespace blockgraph {
namespace {

/// A fault of the program's own would otherwise be met for ever.
constexpr unsigned most_losses_in_place = 5;

/// Returns the peak bytes that worker processes took for themselves.
std::uint64_t launch(const Work& work, const HandBack& hand_back) {
  if (work.options.capacity == 0) throw UsageError{"the capacity must be at least one run"};
  if (work.options.transport == Transport::tcp && work.options.cluster == nullptr)
    throw UsageError{"only `run` and `query` can use the tcp transport. Use threads or processes."};
  if (work.options.transport == Transport::processes) return launch_processes(work, hand_back);
  launch_threads(work, hand_back);
  return 0;
}

std::uint64_t chosen_round(const Checkpoints* checkpoints) {
  return checkpoints != nullptr && checkpoints->chosen() ? checkpoints->chosen()->round : 0;
}

/// When a worker is lost, all go back to the last checkpoint, with new processes and sockets.
std::vector<Result> run_to_the_end(Work work) {
  Checkpoints* checkpoints = work.options.checkpoints;
  for (unsigned recoveries = 0, losses_in_place = 0;; ++recoveries, ++work.epoch) {
    const std::uint64_t first_round = chosen_round(checkpoints);
    try {
      Gathering gathering{work};
      const std::uint64_t memory = launch(work, std::bind_front(&Gathering::take, &gathering));
      std::vector<Result> results = gathering.finish();
      for (Result& result : results) {
        result.worker_memory = memory;
        result.recoveries = recoveries;
        result.metrics.first_round = first_round;
      }
      return results;
    } catch (const WorkerLost& lost) {
      const std::string what = lost.what();
      if (checkpoints == nullptr) throw RunError{what + ", so the job was ended."};
      checkpoints->notes.push_back(what + ", and was replaced");
      checkpoints->choose();
      losses_in_place = chosen_round(checkpoints) > first_round ? 1 : losses_in_place + 1;
      if (losses_in_place <= most_losses_in_place) continue;
      throw RunError{
          fmt::format("{}. Workers were lost {} times with no checkpoint in between, so "
                      "the job was ended.",
                      what, losses_in_place)};
    }
  }
}

/// Null unless the graph lies in a store.
std::unique_ptr<Pager> pager_for(const Work& work, double limit) {
  if (!work.graph.integrity) return nullptr;
  Needs needs;
  for (const auto& program : work.programs) {
    needs.weights |= program->needs.weights;
    needs.in_edges |= program->needs.in_edges;
    needs.simple |= program->needs.simple;
    needs.pulls |= program->needs.pulls;
    needs.sums |= program->needs.sums;
  }
  const Ranks alone;
  const Ranks& ranks = work.options.cluster != nullptr ? *work.options.cluster : alone;
  if (work.options.transport == Transport::processes)
    return std::make_unique<Pager>(work.graph, needs, ranks, limit / work.workers, 1);
  return std::make_unique<Pager>(work.graph, needs, ranks, limit, work.workers / ranks.size);
}

}  // namespace

unsigned worker_count(const RunOptions& options, const BlockGraph& graph) {
  if (options.cluster != nullptr) return options.cluster->workers();
  if (options.workers > most_workers) {
    throw UsageError{fmt::format("a run can have at most {} workers", most_workers)};
  }
  if (options.workers != 0) return options.workers;
  return std::min({available_cores(), most_workers, static_cast<unsigned>(graph.blocks.size())});
}

std::vector<Result> run_programs(const BlockGraph& graph, const Programs& programs,
                                 const RunOptions& options) {
  const ProgressPhase phase{"computing", 0, "round"};
  if (options.checkpoints != nullptr && programs.size() != 1)
    throw UsageError{"checkpoints are of one program"};
  Work work{graph, programs, options, worker_count(options, graph)};
  const auto pager = pager_for(work, options.resident_bytes);
  work.pager = pager.get();
  return run_to_the_end(work);
}

Served answer_queries(const BlockGraph& graph, std::shared_ptr<const AnyProgram> program,
                      Feed& feed, const RunOptions& options, const Listener& listener) {
  const Programs programs{std::move(program)};
  Work work{graph, programs, options, worker_count(options, graph), &feed};
  const auto pager = pager_for(work, infinity);
  work.pager = pager.get();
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
