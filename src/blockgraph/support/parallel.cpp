#include "blockgraph/support/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <exception>
#include <fstream>
#include <mutex>
#include <thread>
#include <vector>

#include <sched.h>

namespace blockgraph {

unsigned available_cores() {
  static const unsigned cores = [] {
    cpu_set_t allowed;
    double count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                       ? CPU_COUNT(&allowed)
                       : static_cast<int>(std::thread::hardware_concurrency());
    double quota = 0;
    double period = 0;
    if (std::ifstream{"/sys/fs/cgroup/cpu.max"} >> quota >> period) {
      count = std::min(count, std::ceil(quota / period));
    }
    return std::max(1U, static_cast<unsigned>(count));
  }();
  return cores;
}

void parallel_for(std::size_t count, const std::function<void(std::size_t, unsigned)>& task) {
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::size_t failed = count;
  std::exception_ptr failure;
  const auto work = [&](unsigned thread) {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        task(index, thread);
      } catch (...) {
        next = count;
        const std::lock_guard lock{mutex};
        if (index < failed) std::tie(failed, failure) = std::pair{index, std::current_exception()};
      }
    }
  };
  {
    std::vector<std::jthread> helpers;
    for (unsigned thread = 1; thread < std::min<std::size_t>(count, available_cores()); ++thread) {
      helpers.emplace_back(work, thread);
    }
    work(0);
  }
  if (failure) std::rethrow_exception(failure);
}

void parallel_ranges(std::size_t count, const std::function<void(std::size_t, std::size_t)>& task) {
  constexpr std::size_t least_grain = 1 << 15;
  const std::size_t grain = std::max(least_grain, count / (std::size_t{16} * available_cores()));
  parallel_for((count + grain - 1) / grain, [&](std::size_t range, unsigned /*thread*/) {
    task(range * grain, std::min(count, (range + 1) * grain));
  });
}

}  // namespace blockgraph
