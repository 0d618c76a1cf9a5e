// Whole jobs: load, partition, run, verify, write.
#pragma once

#include "blockgraph/job/schema.hpp"
#include "blockgraph/program/registry.hpp"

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
  std::uint64_t peak_memory = 0;
  std::uint64_t guarded_cells = 0;  ///< CSV cells that got a leading `'`.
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

/// Everything that can be checked without the graph is checked before it is loaded. A job that
/// fails leaves no file.
Outcome run_job(const Job& job);

/// Writes the graph to `job.output` as a store, with all of its attributes.
Outcome partition_job(const Job& job);

}  // namespace blockgraph
