// What a job would cost, and what it would cost with other partitioners or on more workers.
#pragma once

#include "blockgraph/job/schema.hpp"
#include "blockgraph/study/cost_model.hpp"

namespace blockgraph {

struct Candidate {
  std::string method;
  Forecast forecast;
  std::string refusal;  ///< Why the job cannot use this partitioner, if it cannot.
};

struct Projection {
  unsigned workers = 0;
  Forecast forecast;
};

struct Estimate {
  Graph graph;
  double sample_share = 1;
  std::string method;
  Forecast forecast;
  std::vector<Candidate> candidates;  ///< The fastest for one run first, and refusals last.
  std::vector<Projection> projections;
};

/// Loads the graph, and partitions and runs only samples of it.
Estimate estimate(Job job, const std::vector<unsigned>& projected_workers = {},
                  Interconnect network = {});

}  // namespace blockgraph
