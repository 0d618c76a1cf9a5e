#include "blockgraph/job/run_job.hpp"

#include "blockgraph/io/output_path.hpp"
#include "blockgraph/io/store.hpp"
#include "blockgraph/io/write_table.hpp"
#include "blockgraph/job/plugin.hpp"
#include "blockgraph/job/report.hpp"
#include "blockgraph/support/memory.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {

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
  if (outcome.peak_memory_by_rank.empty())
    outcome.peak_memory = peak_memory() + (outcome.result ? outcome.result->worker_memory : 0);
  if (!job.report.empty()) files.emplace_back(job.report).write(report_text(job, outcome));
  // Checkpoints are removed next, so the result must outlast a power cut.
  for (OutputFile& file : files) file.commit(!job.checkpoint.folder.empty());
}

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

std::vector<Parameter> parameters_of(const ProgramEntry& entry, const Arguments& arguments) {
  Params params{arguments};
  entry.make(params);
  return params.declared();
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
