// Fork-join loops. Threads live for one loop only, so a worker process can be forked between loops.
#pragma once

#include <cstddef>
#include <functional>

namespace blockgraph {

/// The cores that this process may use, by its affinity mask and its control group's quota.
unsigned available_cores();

/// Calls `task(index, thread)` for each index below `count`, with `thread` below
/// `available_cores()`. Rethrows the exception of the least index that threw.
void parallel_for(std::size_t count, const std::function<void(std::size_t, unsigned)>& task);

/// Calls `task(first, last)` on ranges that cover [0, count). Short loops stay on this thread.
void parallel_ranges(std::size_t count, const std::function<void(std::size_t, std::size_t)>& task);

/// Calls `task(index)` for each index below `count`, for tasks of a few instructions.
template <class Task>
void parallel_each(std::size_t count, const Task& task) {
  parallel_ranges(count, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) task(i);
  });
}

}  // namespace blockgraph
