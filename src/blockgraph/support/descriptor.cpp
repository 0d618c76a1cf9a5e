#include "blockgraph/support/descriptor.hpp"

#include <cerrno>

#include <unistd.h>

namespace blockgraph {

Descriptor::~Descriptor() { close(); }

bool Descriptor::close() { return number_ < 0 || ::close(std::exchange(number_, -1)) == 0; }

std::ptrdiff_t Descriptor::read_some(std::span<char> into) const {
  return TEMP_FAILURE_RETRY(read(number_, into.data(), into.size()));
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
