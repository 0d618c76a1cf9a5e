#include "blockgraph/study/estimate.hpp"

#include "blockgraph/io/store.hpp"
#include "blockgraph/job/run_job.hpp"
#include "blockgraph/study/isolate.hpp"
#include "blockgraph/study/pilots.hpp"
#include "blockgraph/study/study_file.hpp"
#include "blockgraph/support/memory.hpp"
#include "blockgraph/support/stopwatch.hpp"

namespace blockgraph {
namespace {

/// What is measured rather than predicted.
struct Loading {
  double seconds = 0;
  double peak = 0;  ///< Bytes, while reading.
  double held = 0;  ///< Bytes, afterwards.

  Forecast added_to(Forecast forecast) const {
    forecast.load_seconds = seconds;
    forecast.memory = std::max(peak, held + forecast.memory);
    return forecast;
  }
};

Job with_workers(Job job, unsigned workers) {
  job.partition.workers = job.run.workers = workers;
  if (job.partition.blocks < workers) job.partition.blocks = 0;
  return job;
}

}  // namespace

Estimate estimate(Job job, const std::vector<unsigned>& projected_workers, Interconnect network) {
  const ProgramEntry entry = program_of(job);
  job.graph.options.read.attributes =
      bind_program(entry, job.arguments, nullptr).params.attributes();
  job.run = run_options(job, entry);
  require_graph(job);
  if (job.run.transport == Transport::tcp) {
    throw UsageError{
        "an estimate runs on one machine. Use --transport processes, and --project for the "
        "cluster."};
  }

  std::string stored_method;
  if (is_store(job.graph)) {
    const BlockGraph store = open_store(job.graph.paths[0]);
    if (job.partition.blocks == 0 || job.partition.blocks == store.blocks.size())
      stored_method = store.method;
    if (job.partition.method.empty()) job.partition.method = store.method;
  }
  job.partition.method = partitioner_for(job.partition).name;
  job.graph.options = for_partitioner(job.graph.options, job.partition);
  if (job.partition.inputs.axes.empty())
    job.graph.options = for_partitioner(job.graph.options, {"2d"});

  const Stopwatch watch;
  Estimate result{load(job.graph)};
  Loading loading{watch.seconds(), static_cast<double>(peak_memory())};
  // A new process starts its peak from what its parent holds.
  loading.held = static_cast<double>(isolated("loading", default_time_limit, peak_memory));

  const Pilots pilots{result.graph, job, default_time_limit};
  const auto forecast = [&](Job variant) {
    variant.partition = with_coordinates(variant.partition, job.graph);
    Forecast found = loading.added_to(pilots.forecast(variant));
    if (variant.partition.method == stored_method) found.partition_seconds = 0;
    return found;
  };
  result.sample_share = pilots.share();
  result.method = job.partition.method;
  result.forecast = forecast(job);

  for (const Partitioner& partitioner : registered_partitioners()) {
    const std::string& method = partitioner.name;
    if (partitioner.reads_file && method != result.method) continue;
    Job variant = job;
    variant.partition.method = method;
    variant.partition.inputs = {};
    Candidate& candidate = result.candidates.emplace_back(Candidate{method, result.forecast});
    try {
      if (method != result.method) candidate.forecast = forecast(variant);
    } catch (const Error& error) {
      candidate.refusal = error.what();
    }
  }
  std::ranges::stable_sort(result.candidates, {}, [](const Candidate& candidate) {
    return candidate.refusal.empty() ? candidate.forecast.total_seconds() : infinity;
  });

  if (projected_workers.empty()) return result;
  const Forecast pair = forecast(with_workers(job, 2));
  job.run.transport = Transport::threads;
  for (const unsigned workers : projected_workers) {
    const Workload workload = pilots.forecast(with_workers(job, workers)).workload;
    result.projections.push_back({workers, project(pair, workers, workload, network)});
  }
  return result;
}

}  // namespace blockgraph
