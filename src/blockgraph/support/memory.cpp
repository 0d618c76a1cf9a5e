#include "blockgraph/support/memory.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

#include <sys/resource.h>

#include "blockgraph/support/pages.hpp"

namespace blockgraph {
namespace {

/// The number after `key` in one of the kernel's tables; the first number if `key` is empty.
std::optional<std::uint64_t> figure(const std::filesystem::path& table, std::string_view key = {}) {
  std::ifstream in{table};
  for (std::string word; !key.empty() && in >> word && word != key;) {
  }
  std::uint64_t value = 0;
  return in >> value ? std::optional{value} : std::nullopt;
}

std::filesystem::path own_control_group() {
  std::ifstream in{"/proc/self/cgroup"};
  for (std::string line; std::getline(in, line);) {
    if (line.starts_with("0::/")) return line.substr(4);
  }
  return {};
}

std::uint64_t left_of(std::uint64_t limit, std::uint64_t used) {
  return limit - std::min(limit, used);
}

}  // namespace

std::uint64_t available_memory() {
  drop_spare_pages();
  std::uint64_t room = figure("/proc/meminfo", "MemAvailable:").value_or(UINT64_MAX >> 10) << 10;
  for (auto group = own_control_group();; group = group.parent_path()) {
    const auto folder = "/sys/fs/cgroup" / group;
    if (const auto limit = figure(folder / "memory.max")) {
      room = std::min(room, left_of(*limit, figure(folder / "memory.stat", "anon").value_or(0)));
    }
    if (group.empty()) break;
  }
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    const std::uint64_t used = figure("/proc/self/status", "VmSize:").value_or(0) << 10;
    room = std::min(room, left_of(limit.rlim_cur, used));
  }
  return room;
}

std::uint64_t resident_memory() {
  drop_spare_pages();
  return figure("/proc/self/status", "VmRSS:").value_or(0) << 10;
}

std::uint64_t peak_memory() { return figure("/proc/self/status", "VmHWM:").value_or(0) << 10; }

}  // namespace blockgraph
