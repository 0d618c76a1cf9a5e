#pragma once

#include "blockgraph/job/schema.hpp"

namespace blockgraph {

/// How this process joins its job's other ranks, or none if it has none. Rank and size come as a
/// pair from the job, Open MPI, PMI or Slurm, in that order; Kubernetes gives only the rank.
std::optional<ClusterOptions> cluster_options(const Job& job);

/// Returns `work(cluster)`, with null if the job has no other ranks. A failure reaches every rank.
template <class Work>
auto with_cluster(const Job& job, const Work& work) {
  const auto options = cluster_options(job);
  if (!options) return work(nullptr);
  Cluster cluster{*options};
  try {
    auto result = work(&cluster);
    cluster.leave();
    return result;
  } catch (...) {
    std::rethrow_exception(cluster.fail(std::current_exception()));
  }
}

}  // namespace blockgraph
