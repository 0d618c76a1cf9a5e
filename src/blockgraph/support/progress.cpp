#include "blockgraph/support/progress.hpp"

#include <new>

#include "blockgraph/support/child.hpp"

namespace blockgraph {

Progress& progress() {
  // Never unmapped: a thread may still be drawing it while the process exits.
  static auto* const memory = new SharedMemory{sizeof(Progress)};
  static auto* const board = new (memory->data()) Progress;
  return *board;
}

ProgressPhase::ProgressPhase(const char* name, std::uint64_t total, const char* unit) {
  progress().done = 0;
  progress().total = total;
  progress().unit = unit;
  progress().phase = name;
}

ProgressPhase::~ProgressPhase() { progress().phase = nullptr; }

}  // namespace blockgraph
