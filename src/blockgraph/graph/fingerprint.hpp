#pragma once

#include <functional>

#include "blockgraph/graph/block_graph.hpp"

namespace blockgraph {

/// XXH3, 64 bits.
std::uint64_t checksum(std::span<const char> bytes);

/// The same, with a call of `on_slice` after each `slice_bytes` have been read.
std::uint64_t checksum(std::span<const char> bytes,
                       const std::function<void(std::span<const char>)>& on_slice);
inline constexpr std::size_t slice_bytes = 1 << 20;

template <class T>
std::span<const char> bytes_of(std::span<const T> items) {
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

/// Identifies the ids, the edges, their weights and direction, and the assignment, but no
/// attribute. A graph has the same one in memory and in a store, where it costs no reading.
/// Take it before `forget_table`.
std::uint64_t fingerprint(const BlockGraph& graph);

}  // namespace blockgraph
