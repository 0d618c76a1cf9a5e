#include "blockgraph/support/descriptor.hpp"

#include <cerrno>

#include <unistd.h>

namespace blockgraph {

Descriptor::~Descriptor() { close(); }

bool Descriptor::close() { return number_ < 0 || ::close(std::exchange(number_, -1)) == 0; }

std::ptrdiff_t Descriptor::read_some(std::span<char> into) const {
  return TEMP_FAILURE_RETRY(read(number_, into.data(), into.size()));
}

std::ptrdiff_t Descriptor::read_at(std::uint64_t offset, std::span<char> into) const {
  std::size_t filled = 0;
  while (filled < into.size()) {
    const auto count = pread(number_, into.data() + filled, into.size() - filled,
                             static_cast<off_t>(offset + filled));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return count;
    filled += count > 0 ? static_cast<std::size_t>(count) : 0;
  }
  return static_cast<std::ptrdiff_t>(filled);
}

bool Descriptor::write_all(std::span<const char> bytes) const {
  while (!bytes.empty()) {
    const auto written = TEMP_FAILURE_RETRY(write(number_, bytes.data(), bytes.size()));
    if (written < 0) return false;
    bytes = bytes.subspan(static_cast<std::size_t>(written));
  }
  return true;
}

}  // namespace blockgraph
