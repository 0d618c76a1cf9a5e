#pragma once

#include "blockgraph/job/schema.hpp"
#include "blockgraph/transport/cluster.hpp"

namespace blockgraph {

/// The job's cluster, or else this process alone.
inline Ranks& ranks_of(const Job& job) {
  static Ranks alone;
  return job.run.cluster != nullptr ? *job.run.cluster : alone;
}

}  // namespace blockgraph
