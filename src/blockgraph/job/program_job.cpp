// A job that runs a program: `run_job` of run_job.hpp.
#include "blockgraph/graph/fingerprint.hpp"
#include "blockgraph/io/output_path.hpp"
#include "blockgraph/io/write_together.hpp"
#include "blockgraph/job/job_terms.hpp"
#include "blockgraph/job/launcher.hpp"
#include "blockgraph/job/run_job.hpp"
#include "blockgraph/program/checker.hpp"
#include "blockgraph/support/memory.hpp"
#include "blockgraph/support/progress.hpp"

namespace blockgraph {
namespace {

/// Rank 0 of a cluster must first read the whole graph.
void verify(const Job& job, const GraphSource& source, const Outcome& outcome) {
  const ProgressPhase phase{"verifying"};
  const Result& result = *outcome.result;
  const Graph graph =
      outcome.graph.graph.forgotten_edges > 0 ? load(source) : outcome.graph.table();
  Serial serial{graph, outcome.parameters};
  if (const auto difference = first_difference(find_checker(job.program)(serial, result), result)) {
    throw VerificationError{job.program + " disagrees with its serial checker: " + *difference +
                            ". No result was written."};
  }
}

/// The job's own way to partition or, if it resumes, its checkpoint's.
PartitionOptions partition_options(const Job& job, const std::optional<Checkpoints>& checkpoints) {
  auto found = checkpoints ? checkpoints->partition() : std::nullopt;
  if (!found) return job.partition;
  const auto saved = std::make_shared<SavedPartition>(std::move(*found));
  const auto assign = [saved, &checkpoints](const PartitionRequest& request) {
    const auto& by_edge = saved->assignment.block_of_edge;
    if (saved->assignment.block_of.size() != request.graph.vertex_count() ||
        (by_edge && by_edge->size() != request.graph.edge_count())) {
      checkpoints->refuse_graph("it has another number of vertices or edges");
    }
    return std::move(saved->assignment);
  };
  const bool vertex_cut = saved->assignment.block_of_edge.has_value();
  return {.method = saved->method,
          .blocks = saved->assignment.blocks,
          .seed = saved->seed,
          .partitioner = Partitioner{.name = saved->method,
                                     .assign = assign,
                                     .vertex_cut = vertex_cut,
                                     .takes_shares = !vertex_cut}};
}

/// One process's way through a job, alone or as a rank of a cluster.
class JobRun {
 public:
  JobRun(const Job& job, Cluster* cluster)
      : job_{job},
        cluster_{cluster},
        ranks_{cluster != nullptr ? *cluster : alone_},
        source_{job.graph} {}

  Outcome run() {
    const ProgramEntry entry = program_of(job_);
    const BoundProgram listed = bind_program(entry, job_.arguments, nullptr);
    check_early(entry, listed);
    const BoundProgram bound = get_ready(entry, listed);
    compute(entry, bound);
    if (job_.verify) {
      if (ranks_.rank == 0) verify(job_, source_, outcome_);
      ranks_.wait_for_all();
      outcome_.seconds.verify = watch_.lap();
    }
    write();
    if (checkpoints_) checkpoints_->clear();
    return std::move(outcome_);
  }

 private:
  void check_early(const ProgramEntry& entry, const BoundProgram& listed) {
    if (job_.verify && !find_checker(job_.program)) {
      throw UsageError{job_.program +
                       " has no serial checker for --verify. Add one with register_checker, or use "
                       "`blockgraph check`, which needs none."};
    }
    if (ranks_.rank == 0) check_paths(job_);
    table_format(job_.output, job_.output_format);
    if (!is_store(job_.graph) && partitioner_for(job_.partition).vertex_cut)
      check_runs_on_vertex_cut(job_.program, listed.program->needs, job_.partition.method);
    const CheckpointOptions& options = job_.checkpoint;
    if (options.folder.empty() && (options.resume || options.every != 0))
      throw UsageError{"--resume and --checkpoint-every need a folder. Add --checkpoint DIR."};
    if (cluster_ != nullptr) {
      Terms terms = cluster_terms(job_, ranks_);
      terms.merge(program_terms(job_, entry, listed.params));
      agree(terms, ranks_);
    }
    if (options.folder.empty()) return;
    if (!listed.program->can_be_saved) {
      throw UsageError{
          job_.program +
          " cannot be checkpointed: its State must be made of plain data and "
          "containers, or list its members in `auto fields() { return std::tie(...); }`."};
    }
    for (const auto& folder : job_.graph.paths)
      check_outside(options.folder / "checkpoint", folder);
    checkpoints_.emplace(options, program_terms(job_, entry, listed.params), ranks_);
  }

  BoundProgram get_ready(const ProgramEntry& entry, const BoundProgram& listed) {
    source_.options.read.attributes = listed.params.attributes();
    const PartitionOptions options = partition_options(job_, checkpoints_);
    const auto check = [&](Graph& graph) { vet(graph, listed); };
    Prepared prepared = ranks_.size > 1 ? prepare_share(source_, options, check, ranks_)
                                        : prepare(source_, options, check);
    watch_.lap();
    BlockGraph& graph = outcome_.graph = std::move(prepared.graph);
    BoundProgram bound = bind_program(entry, job_.arguments, &graph);
    outcome_.parameters = bound.params.declared();
    if (prepared.shard) {
      prepared.shard->provide(graph, bound.program->needs);
    } else {
      if (ranks_.size > 1)
        agree({{"the checksum of the partitioned graph", std::to_string(fingerprint(graph))}},
              ranks_);
      provide_held(graph, bound.program->needs, ranks_);
    }
    if (!job_.verify) graph.graph.forget_table();
    if (checkpoints_) checkpoints_->begin(graph_terms(graph, bound, ranks_));
    outcome_.seconds = {.load = prepared.load_seconds,
                        .partition = prepared.partition_seconds + watch_.lap()};
    return bound;
  }

  void compute(const ProgramEntry& entry, const BoundProgram& bound) {
    RunOptions options = run_options(job_, entry);
    options.cluster = cluster_;
    options.whole_result |= job_.verify;
    options.checkpoints = checkpoints_ ? &*checkpoints_ : nullptr;
    const Result& result = outcome_.result.emplace(
        std::move(run_programs(outcome_.graph, {bound.program}, options).front()));
    if (checkpoints_) outcome_.notes = checkpoints_->notes;
    Seconds& seconds = outcome_.seconds;
    seconds.compute = result.metrics.compute_seconds;
    seconds.write = result.collect_seconds;
    // What is left went on starting the workers, and on their checking a store's blocks.
    seconds.load += std::max(0.0, watch_.lap() - seconds.compute - seconds.write);
  }

  void write() {
    const TableFormat format = table_format(job_.output, job_.output_format);
    std::deque<OutputFile> files;
    std::optional<SharedWrite> shared;
    if (!job_.output.empty()) {
      OutputFile* file = ranks_.rank == 0 ? &files.emplace_back(job_.output) : nullptr;
      outcome_.guarded_cells =
          ranks_.size == 1
              ? write_table(*outcome_.result, format, *file)
              : shared.emplace(*outcome_.result, format, job_.output, file, ranks_).guarded_cells;
    }
    if (cluster_ != nullptr) {
      outcome_.rank = ranks_.rank;
      outcome_.peak_memory_by_rank = ranks_.gather(peak_memory());
      for (const std::uint64_t peak : outcome_.peak_memory_by_rank) outcome_.peak_memory += peak;
    }
    if (ranks_.rank == 0) finish_files(job_, outcome_, files, whole_, watch_);
    ranks_.wait_for_all();
  }

  const Stopwatch whole_;
  Stopwatch watch_;
  const Job& job_;
  Cluster* cluster_;
  Ranks alone_;
  Ranks& ranks_;
  GraphSource source_;
  std::optional<Checkpoints> checkpoints_;
  Outcome outcome_;
};

}  // namespace

Outcome run_job(const Job& job) {
  return with_cluster(job, [&](Cluster* cluster) { return JobRun{job, cluster}.run(); });
}

}  // namespace blockgraph
