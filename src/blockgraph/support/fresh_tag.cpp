#include "blockgraph/support/fresh_tag.hpp"

#include <random>

namespace blockgraph {

std::uint64_t fresh_tag() {
  std::random_device device;
  return std::uint64_t{device()} << 32 | device();
}

}  // namespace blockgraph
