// Where a long phase stands. The library only posts figures; whoever has a terminal draws them.
#pragma once

#include <atomic>
#include <cstdint>

namespace blockgraph {

struct Progress {
  std::atomic<const char*> phase = nullptr;  ///< A string literal; null between phases.
  std::atomic<const char*> unit = nullptr;   ///< What `done` counts when `total` is unknown.
  std::atomic<std::uint64_t> done = 0;
  std::atomic<std::uint64_t> total = 0;  ///< Zero when unknown.
};

/// Shared with worker processes, so that their rounds show too.
Progress& progress();

/// Posts a phase for as long as it lives.
class ProgressPhase {
 public:
  explicit ProgressPhase(const char* name, std::uint64_t total = 0, const char* unit = nullptr);
  ProgressPhase(const ProgressPhase&) = delete;
  ProgressPhase& operator=(const ProgressPhase&) = delete;
  ~ProgressPhase();
};

}  // namespace blockgraph
