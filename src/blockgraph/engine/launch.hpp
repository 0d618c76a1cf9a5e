// Starts workers, watches them and collects what they hand back. If one fails, the others are
// stopped and its error is thrown; nothing is left running.
#pragma once

#include "blockgraph/engine/worker.hpp"

namespace blockgraph {

/// A worker process died or froze, through no error that it could report.
struct WorkerLost : RunError {
  using RunError::RunError;
};

/// Starts all the workers or, in a cluster, this rank's. The first is the calling thread.
/// `hand_back` is called from all of the threads.
void launch_threads(const Work& work, const HandBack& hand_back);

/// The caller only supervises. Returns the peak bytes that the workers took for themselves.
std::uint64_t launch_processes(const Work& work, const HandBack& hand_back);

}  // namespace blockgraph
