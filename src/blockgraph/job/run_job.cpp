#include "blockgraph/job/run_job.hpp"

#include <deque>

#include "blockgraph/io/store.hpp"
#include "blockgraph/io/write_table.hpp"
#include "blockgraph/job/plugin.hpp"
#include "blockgraph/job/report.hpp"
#include "blockgraph/program/checker.hpp"
#include "blockgraph/support/memory.hpp"
#include "blockgraph/support/progress.hpp"
#include "blockgraph/support/stopwatch.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

/// Writes what a job has besides its main file. All files appear only once all are complete.
void finish_files(const Job& job, Outcome& outcome, std::deque<OutputFile>& files,
                  const Stopwatch& whole, const Stopwatch& writing) {
  if (!job.assignment.empty()) {
    const BlockGraph& graph = outcome.graph;
    const Table table{graph.graph.ids,
                      {{"block", [&](Id id) { return Cell{Int128{graph.address(id).block}}; }}}};
    outcome.guarded_cells +=
        write_table(table, table_format(job.assignment), files.emplace_back(job.assignment));
  }
  outcome.seconds.write += writing.seconds();
  outcome.seconds.total = whole.seconds();
  outcome.peak_memory = peak_memory() + (outcome.result ? outcome.result->worker_memory : 0);
  if (!job.report.empty()) files.emplace_back(job.report).write(report_text(job, outcome));
  for (OutputFile& file : files) file.commit();
}

void verify(const Job& job, const Outcome& outcome, const Result& result) {
  const ProgressPhase phase{"verifying"};
  Serial serial{outcome.graph.table(), outcome.parameters};
  if (const auto difference = first_difference(find_checker(job.program)(serial, result), result)) {
    throw VerificationError{job.program + " disagrees with its serial checker: " + *difference +
                            ". No result was written."};
  }
}

}  // namespace

void require_graph(const Job& job) {
  if (job.graph.paths.empty() && !job.graph.recipe) {
    throw UsageError{
        located(job.file.string(),
                "the job names no graph. Give a file, or `path` or `generate` under `graph`.")};
  }
}

void check_paths(const Job& job) {
  require_graph(job);
  Paths taken = files_to_read(job.graph.paths, job.graph.options.read);
  for (const auto& input : {job.file, job.plugin, job.partition.inputs.file,
                            job.partition.inputs.coordinates, job.query.file}) {
    if (!input.empty()) taken.push_back(input);
  }
  Paths outputs{job.output, job.assignment, job.report};
  for (const auto& [key, path] : job.query.drawings) outputs.push_back(path);
  for (const auto& output : outputs) {
    if (output.empty()) continue;
    check_output_path(output, taken);
    if (output != "-") taken.push_back(output);
    for (const auto& folder : job.graph.paths) check_outside(output, folder);
  }
  if (std::ranges::count(outputs, "-") > 1) {
    throw UsageError{"only one file can go to standard output. Name the others."};
  }
  if (!job.assignment.empty()) table_format(job.assignment);
}

void vet(Graph& graph, const BoundProgram& listed) {
  const Needs& needs = listed.program->needs;
  check_needs(listed.program->name, needs, graph,
              needs.weights ? summarize(graph.weights) : WeightSummary{});
  for (const Parameter& parameter : listed.params.declared()) {
    if (parameter.names_vertices()) named_vertices(parameter, graph);
  }
  if (needs.weights) return;
  graph.weights = {};
  graph.weight_name.clear();
}

RunOptions run_options(const Job& job, const ProgramEntry& entry) {
  RunOptions options = job.run;
  if (entry.mode != Mode::block && !job.settings.contains("schedule"))
    options.schedule = Schedule::lockstep;
  return options;
}

ProgramEntry program_of(const Job& job) {
  if (!job.plugin.empty()) load_plugin(job.plugin);
  if (job.program.empty()) {
    throw UsageError{located(
        job.file.string(),
        "the job names no program. Add `name` under `program`; `blockgraph list` shows them.")};
  }
  const auto named = job.settings.find("program.name");
  return find_program(job.program, job.mode,
                      named == job.settings.end() ? "" : named->second.place);
}

Outcome run_job(const Job& job) {
  const Stopwatch whole;
  const ProgramEntry entry = program_of(job);
  const BoundProgram listed = bind_program(entry, job.arguments, nullptr);
  if (job.verify && !find_checker(job.program)) {
    throw UsageError{job.program +
                     " has no serial checker for --verify. Add one with register_checker, or use "
                     "`blockgraph check`, which needs none."};
  }
  check_paths(job);
  const TableFormat format = table_format(job.output, job.output_format);

  if (!is_store(job.graph) && partitioner_for(job.partition).vertex_cut)
    check_runs_on_vertex_cut(job.program, listed.program->needs, job.partition.method);

  GraphSource source = job.graph;
  source.options.read.attributes = listed.params.attributes();
  Prepared prepared = prepare(source, job.partition, [&](Graph& graph) { vet(graph, listed); });
  Stopwatch watch;
  Outcome outcome{std::move(prepared.graph)};
  const BoundProgram bound = bind_program(entry, job.arguments, &outcome.graph);
  outcome.parameters = bound.params.declared();
  provide(outcome.graph, bound.program->needs);
  if (!job.verify) outcome.graph.graph.forget_table();
  Seconds& seconds = outcome.seconds;
  seconds.partition = prepared.partition_seconds + watch.lap();

  const RunOptions options = run_options(job, entry);
  const Result& result = outcome.result.emplace(
      std::move(run_programs(outcome.graph, {bound.program}, options).front()));
  seconds.compute = result.metrics.compute_seconds;
  seconds.write = result.collect_seconds;
  // What is left went on starting the workers, and on their checking a store's blocks.
  seconds.load =
      prepared.load_seconds + std::max(0.0, watch.lap() - seconds.compute - seconds.write);
  if (job.verify) {
    verify(job, outcome, result);
    seconds.verify = watch.lap();
  }

  std::deque<OutputFile> files;
  if (!job.output.empty())
    outcome.guarded_cells = write_table(result, format, files.emplace_back(job.output));
  finish_files(job, outcome, files, whole, watch);
  return outcome;
}

Outcome partition_job(const Job& job) {
  const Stopwatch whole;
  if (!job.output.empty() && !same_letters(job.output.extension().string(), ".blocks")) {
    throw UsageError{"a store's name must end with .blocks, but the output is " +
                     quote(job.output.string()) + "."};
  }
  if (job.output.empty() && job.assignment.empty() && job.report.empty()) {
    throw UsageError{"say where the store should go, with -o NAME.blocks."};
  }
  check_paths(job);
  if (!job.plugin.empty()) load_plugin(job.plugin);
  GraphSource source = job.graph;
  source.options.read.all_attributes = true;
  Prepared prepared = prepare(source, job.partition);
  Stopwatch watch;
  Outcome outcome{std::move(prepared.graph)};
  provide_for_store(outcome.graph);
  outcome.seconds = {.load = prepared.load_seconds,
                     .partition = prepared.partition_seconds + watch.lap()};
  if (!job.output.empty()) write_store(outcome.graph, job.output);
  std::deque<OutputFile> files;
  finish_files(job, outcome, files, whole, watch);
  return outcome;
}

}  // namespace blockgraph
