#include "blockgraph/program/step.hpp"

#include <fmt/core.h>

namespace blockgraph {

void BlockStep::check_address(Address to) const {
  if (to.block >= whole_.blocks.size() || to.vertex >= whole_.blocks[to.block].owned) {
    throw RunError{fmt::format("it sent a message to vertex {} of block {}, which does not exist",
                               to.vertex, to.block)};
  }
}

void BlockStep::refuse_view(const char* need) {
  throw RunError{fmt::format(
      "it reads a view that it did not ask for. Add `static constexpr Needs needs{{.{} = true}};`.",
      need)};
}

}  // namespace blockgraph
