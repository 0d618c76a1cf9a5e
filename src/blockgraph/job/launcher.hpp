#pragma once

#include "blockgraph/job/schema.hpp"

namespace blockgraph {

/// How this process joins its job's other ranks, or none if it has none. Rank and size come as a
/// pair from the job, Open MPI, PMI or Slurm, in that order; Kubernetes gives only the rank.
std::optional<ClusterOptions> cluster_options(const Job& job);

}  // namespace blockgraph
