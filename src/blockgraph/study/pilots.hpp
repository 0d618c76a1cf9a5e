// Calibrates the cost model for one job, by running it on two samples of its graph.
#pragma once

#include "blockgraph/job/schema.hpp"
#include "blockgraph/study/cost_model.hpp"

namespace blockgraph {

class Pilots {
 public:
  /// The samples hold the vertices that the job's parameters name. Each pilot run has a process of
  /// its own, and `time_limit` seconds.
  Pilots(const Graph& graph, const Job& job, double time_limit);

  /// For that job, or one that differs in its partition or workers. It has no time for loading, and
  /// its memory is what the job takes beyond the loaded graph.
  Forecast forecast(const Job& job) const;

  /// Of the graph's edges, in the larger sample. A tiny graph is its own sample.
  double share() const { return share_; }

 private:
  std::vector<Graph> samples_;
  double size_;
  double share_ = 1;
  double time_limit_;
};

}  // namespace blockgraph
