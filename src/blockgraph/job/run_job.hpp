// Whole jobs: load, partition, run, verify, write.
#pragma once

#include <deque>

#include "blockgraph/io/output_file.hpp"
#include "blockgraph/job/schema.hpp"
#include "blockgraph/program/registry.hpp"
#include "blockgraph/support/stopwatch.hpp"

namespace blockgraph {

struct Seconds {
  double load = 0;
  double partition = 0;
  double index = 0;
  double compute = 0;
  double verify = 0;
  double write = 0;
  double total = 0;
};

struct Outcome {
  BlockGraph graph;
  std::optional<Result> result;  ///< None for a job that only partitions.
  std::vector<Parameter> parameters;
  Seconds seconds;
  std::uint64_t peak_memory = 0;                   ///< Of all processes together.
  std::vector<std::uint64_t> peak_memory_by_rank;  ///< Empty unless the transport is tcp.
  unsigned rank = 0;                               ///< Only rank 0 writes a report.
  std::vector<std::string> notes;                  ///< Of checkpoints and recoveries.
  std::uint64_t guarded_cells = 0;                 ///< CSV cells that got a leading `'`.
};

/// Throws a `UsageError` if the job names none.
void require_graph(const Job& job);

/// The job's, with lockstep as the default for a vertex program.
RunOptions run_options(const Job& job, const ProgramEntry& entry);

/// Throws a `UsageError` unless the job names a graph, and its files can be written harmlessly.
void check_paths(const Job& job);

/// Refuses early what would fail after partitioning, and frees weights that nothing will read.
void vet(Graph& graph, const BoundProgram& listed);

/// Loads the job's plugin, and finds its program in its mode.
ProgramEntry program_of(const Job& job);

/// What the program declares, given these arguments. They are not checked to be complete.
std::vector<Parameter> parameters_of(const ProgramEntry& entry, const Arguments& arguments = {});

/// Writes what a job has besides its main file. All files appear only once all are complete.
void finish_files(const Job& job, Outcome& outcome, std::deque<OutputFile>& files,
                  const Stopwatch& whole, const Stopwatch& writing);

/// Everything that can be checked without the graph is checked before it is loaded. A job that
/// fails leaves no file but its checkpoints. With tcp, every rank calls this and gets the result.
Outcome run_job(const Job& job);

/// Writes the graph to `job.output` as a store, with all of its attributes.
Outcome partition_job(const Job& job);

}  // namespace blockgraph
