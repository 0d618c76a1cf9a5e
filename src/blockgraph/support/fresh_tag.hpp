#pragma once

#include <cstdint>

namespace blockgraph {

/// 64 bits from the system's entropy, for a name that no other process or launch will choose.
std::uint64_t fresh_tag();

}  // namespace blockgraph
