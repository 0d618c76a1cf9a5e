#include "blockgraph/study/measure.hpp"

#include <fmt/core.h>

#include "blockgraph/job/run.hpp"
#include "blockgraph/job/run_job.hpp"
#include "blockgraph/program/checker.hpp"
#include "blockgraph/study/isolate.hpp"
#include "blockgraph/support/memory.hpp"
#include "blockgraph/support/progress.hpp"
#include "blockgraph/support/stopwatch.hpp"

namespace blockgraph {
namespace {

void require_same(const Table& expected, const Table& found, const std::string& complaint) {
  if (const auto difference = first_difference(expected, found))
    throw VerificationError{complaint + ": " + *difference + "."};
}

Reference verify(const Job& job, const Graph& graph, const BoundProgram& bound, const Table& answer,
                 unsigned times) {
  const Checker checker = find_checker(job.program);
  Reference reference{.is_checker = checker != nullptr};
  Serial serial{graph, bound.params.declared()};
  std::optional<BlockGraph> whole;
  if (!checker) whole = partition(graph, {.method = "range", .blocks = 1});
  while (reference.seconds.size() < times) {
    still_working();
    if (checker) {
      const ProgressPhase phase{"verifying"};
      const double building = serial.building_seconds();
      const Stopwatch watch;
      const Table expected = checker(serial, answer);
      reference.seconds.push_back(watch.seconds() - (serial.building_seconds() - building));
      require_same(expected, answer, job.program + " disagrees with its serial checker");
    } else {
      const Result expected =
          run(*whole, program_of(job), job.arguments, {.workers = 1, .schedule = job.run.schedule});
      reference.seconds.push_back(expected.metrics.compute_seconds);
      require_same(expected, answer, job.program + " disagrees with its own run on one block");
    }
  }
  return reference;
}

}  // namespace

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Measurement measure(const Job& job, Prepared& prepared, unsigned repeats, unsigned references) {
  BlockGraph& blocks = prepared.graph;
  Stopwatch watch;
  const BoundProgram bound = bind_program(program_of(job), job.arguments, &blocks);
  provide(blocks, bound.program->needs);
  Measurement measured{{.vertices = blocks.graph.vertex_count(),
                        .edges = blocks.graph.edge_count(),
                        .blocks = blocks.blocks.size(),
                        .quality = blocks.quality,
                        .vertex_imbalance = blocks.vertex_imbalance(),
                        .edge_imbalance = blocks.edge_imbalance(),
                        .load_seconds = prepared.load_seconds,
                        .partition_seconds = prepared.partition_seconds,
                        .layout_seconds = watch.lap()}};
  const auto run_once = [&] {
    still_working();
    Result result = std::move(run_programs(blocks, {bound.program}, job.run).front());
    measured.repeats.push_back({std::move(result.metrics), result.collect_seconds});
    return result;
  };

  const Result first = run_once();
  measured.setup.schedule = first.schedule;
  measured.setup.peak_memory = peak_memory() + first.worker_memory;
  for (unsigned repeat = 2; repeat <= repeats; ++repeat)
    require_same(first, run_once(),
                 fmt::format("repeat {} of {} disagrees with the first", repeat, job.program));
  watch.lap();
  measured.reference = verify(job, blocks.table(), bound, first, references);
  measured.setup.verify_seconds = watch.lap();
  return measured;
}

}  // namespace blockgraph
