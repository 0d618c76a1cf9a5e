#include "blockgraph/study/pilots.hpp"

#include "blockgraph/graph/builder.hpp"
#include "blockgraph/io/write_table.hpp"
#include "blockgraph/job/run.hpp"
#include "blockgraph/job/run_job.hpp"
#include "blockgraph/study/isolate.hpp"
#include "blockgraph/study/sample.hpp"
#include "blockgraph/support/memory.hpp"
#include "blockgraph/support/stopwatch.hpp"

namespace blockgraph {
namespace {

constexpr std::size_t tiny_graph_edges = 20'000;
constexpr std::size_t large_graph_edges = 4'000'000;

double size_of(const Graph& graph) {
  return static_cast<double>(graph.vertex_count() + graph.edge_count());
}

/// The middle of up to five runs: one, if it is long enough to be steady.
Result typical_run(const BlockGraph& blocks, const BoundProgram& bound, const RunOptions& options,
                   const std::function<void(const Result&)>& after_first = {}) {
  std::vector<Result> results;
  for (const Stopwatch watch; results.empty() || (results.size() < 5 && watch.seconds() < 0.1);) {
    results.push_back(std::move(run_programs(blocks, {bound.program}, options).front()));
    if (results.size() == 1 && after_first) after_first(results[0]);
  }
  std::ranges::sort(results, {},
                    [](const Result& result) { return result.metrics.compute_seconds; });
  return std::move(results[(results.size() - 1) / 2]);
}

/// A search along a path has next to nothing to do in each of its rounds.
double barrier_seconds(RunOptions options) {
  GraphBuilder builder{Direction::undirected};
  for (int v = 0; v < 200; ++v) builder.add_edge(v, v + 1);
  BlockGraph path = partition(builder.build(), {.method = "hash", .blocks = options.workers});
  const BoundProgram search =
      bind_program(find_program("bfs", Mode::vertex), {{"source", "0"}}, &path);
  provide(path, search.program->needs);
  const RunMetrics metrics = typical_run(path, search,
                                         {.workers = options.workers,
                                          .transport = options.transport,
                                          .schedule = Schedule::lockstep})
                                 .metrics;
  return metrics.compute_seconds / static_cast<double>(metrics.rounds);
}

SizedForecast pilot(const Graph& sample, const Job& job) {
  const std::uint64_t inherited = peak_memory();
  Forecast found;
  Stopwatch watch;
  BlockGraph blocks = partition(sample, job.partition);
  const BoundProgram bound = bind_program(program_of(job), job.arguments, &blocks);
  provide(blocks, bound.program->needs);
  found.partition_seconds = watch.lap();
  found.cut_share = static_cast<double>(blocks.quality.cut_edges) /
                    std::max(1.0, static_cast<double>(sample.edge_count()));

  RunOptions options = job.run;
  options.workers = worker_count(options, blocks);
  const Result result = typical_run(blocks, bound, options, [&](const Result& first) {
    found.memory = static_cast<double>(peak_memory() - inherited + first.worker_memory);
  });
  found.workload = workload_of(result.metrics, sample.vertex_count());
  found.rates = fit_rates(result.metrics, found.workload, barrier_seconds(options));

  watch.lap();
  if (!job.output.empty()) {
    OutputFile nowhere{"/dev/null"};
    write_table(result, table_format(job.output, job.output_format), nowhere);
  }
  found.write_seconds = result.collect_seconds + watch.lap();
  return {size_of(sample), found};
}

}  // namespace

Pilots::Pilots(const Graph& graph, const Job& job, double time_limit)
    : size_{size_of(graph)}, time_limit_{time_limit} {
  if (graph.edge_count() <= tiny_graph_edges) {
    samples_ = {graph};
    return;
  }
  std::vector<std::uint32_t> roots;
  const BoundProgram listed = bind_program(program_of(job), job.arguments, nullptr);
  for (const Parameter& parameter : listed.params.declared()) {
    if (!parameter.names_vertices()) continue;
    for (const Id id : named_vertices(parameter, graph)) roots.push_back(rank(id));
  }
  share_ = graph.edge_count() < large_graph_edges ? 0.25 : 0.125;
  const Sampler sampler{graph, roots};
  samples_ = {sampler.sample(share_ / 4), sampler.sample(share_)};
}

Forecast Pilots::forecast(const Job& job) const {
  if (share_ < 1 && !job.partition.inputs.file.empty()) {
    throw UsageError{
        "blocks from a file fit only the whole graph, and an estimate runs on samples. Name a "
        "method such as metis instead."};
  }
  std::vector<SizedForecast> found;
  for (const Graph& sample : samples_)
    found.push_back(isolated("a pilot run", time_limit_, [&] { return pilot(sample, job); }));
  return extrapolate(found.front(), found.back(), size_);
}

}  // namespace blockgraph
