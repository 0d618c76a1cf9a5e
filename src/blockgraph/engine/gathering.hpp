#pragma once

#include <mutex>

#include "blockgraph/engine/worker.hpp"

namespace blockgraph {

/// Makes results of the pieces that workers hand back.
class Gathering {
 public:
  explicit Gathering(const Work& work);

  /// Threads may call it at once.
  void take(std::span<const char> piece);

  /// In a cluster, the ranks first show each other their pieces.
  std::vector<Result> finish();

 private:
  void add(std::span<const Id> ids, std::span<const char> piece);
  void pass_on(std::size_t index, Bytes& out);
  std::span<const Id> ids_of(std::span<const char> piece) const;

  const Work& work_;
  std::vector<std::unique_ptr<Collector>> collectors_;
  std::vector<Result> results_;
  std::mutex mutex_;
  std::optional<Stopwatch> collecting_;
  std::vector<Bytes> held_;
};

void add_metrics(RunMetrics& metrics, WorkerMetrics worker);

}  // namespace blockgraph
