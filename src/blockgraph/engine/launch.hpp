// Starts workers, watches them and collects what they hand back. If one fails, the others are
// stopped and its error is thrown; nothing is left running.
#pragma once

#include "blockgraph/engine/worker.hpp"

namespace blockgraph {

/// Worker 0 is the calling thread. `hand_back` is called from all of the threads.
void launch_threads(const Work& work, const HandBack& hand_back);

/// The caller only supervises. Returns the peak bytes that the workers took for themselves.
std::uint64_t launch_processes(const Work& work, const HandBack& hand_back);

}  // namespace blockgraph
