// The three ways to name a vertex: its id, its address and its index inside one block.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>

namespace blockgraph {

/// A vertex's index inside one block.
using Vertex = std::uint32_t;

using BlockIndex = std::uint32_t;

/// Stands for the user's name of a vertex. Ids compare as the names do: by value if all names are
/// integers, or else by their bytes. They run from zero without gaps, whatever the names are.
enum class Id : std::uint32_t {};

inline constexpr Id no_id{UINT32_MAX};

constexpr std::uint32_t rank(Id id) { return static_cast<std::uint32_t>(id); }
constexpr Id id_at(std::size_t rank) { return static_cast<Id>(rank); }

/// Where a vertex lives.
struct Address {
  BlockIndex block = 0;
  Vertex vertex = 0;

  friend auto operator<=>(const Address&, const Address&) = default;
};

/// The most vertices, and the most edges, of one graph: both arcs of each edge then have a 32-bit
/// index.
inline constexpr std::uint64_t most_elements = (std::uint64_t{1} << 31) - 2;

inline constexpr BlockIndex most_blocks = 1 << 20;

}  // namespace blockgraph
