#pragma once

#include "blockgraph/graph/types.hpp"
#include "blockgraph/support/buffer.hpp"

namespace blockgraph {

/// Takes the ranks of names as their ids, without a copy.
inline Array<Id> as_ids(Buffer<std::uint32_t> ranks) {
  const auto owner = std::make_shared<const Buffer<std::uint32_t>>(std::move(ranks));
  return {{reinterpret_cast<const Id*>(owner->data()), owner->size()}, owner};
}

}  // namespace blockgraph
