// A block is flat arrays, which may lie in a mapped file. Its vertices come in three runs:
//
//     0 ......... boundary ......... owned ......... size
//     | boundary vertices | interior vertices | ghosts |
//
// Within each of the first two runs ids ascend, except in a small world. Ghosts are
// sorted by their owner's address, and stand for in- and out-neighbours alike.
//
// Under an edge cut a block has every arc of its owned vertices, and ghosts have none. Under a
// vertex cut each edge lies in one block, so a vertex's arcs are spread over it and its ghosts.
#pragma once

#include "blockgraph/graph/types.hpp"
#include "blockgraph/graph/weights.hpp"

namespace blockgraph {

/// The arcs of a large block of a small world again, sorted into squares of `side` targets by
/// `side` sources, so that a sum over all arcs stays within a core's cache.
struct Tiles {
  static constexpr Vertex side = 1 << 15;

  /// From the corner of its tile.
  struct Arc {
    std::uint16_t source;
    std::uint16_t target;
  };

  Array<std::uint32_t> starts;  ///< Of each tile, by target and then by source, and of their end.
  Array<Arc> arcs;

  static std::size_t along(Vertex vertices) { return (vertices + std::size_t{side} - 1) / side; }
};

/// The arcs that leave each vertex.
struct Adjacency {
  Array<std::uint32_t> offsets;  ///< `size + 1` of them; none if this adjacency was not built.
  Array<Vertex> targets;
  Weights weights;            ///< By arc, if asked for.
  Array<std::uint32_t> rows;  ///< Each arc's row in the edge table, if asked for.

  /// Small blocks of low degree hold their arcs a second time, as `width` 16-bit slots for each
  /// owned vertex, so that a traversal has no branch on degree. Spare slots name the vertex itself.
  /// A vertex with too many arcs, or with a loop, has only spare slots and is read from `targets`.
  std::uint32_t width = 0;  ///< 0, 4 or 8.
  Array<std::uint16_t> slots;
  Weights slot_weights;

  /// In a small world: each owned vertex's target of greatest degree, or itself if it has no arc.
  /// Most searches from below end there, without reading `targets`.
  Array<Vertex> leads;

  /// Under a vertex cut: each owned vertex's degree, with the arcs of its ghosts.
  Array<std::uint32_t> whole_degrees;

  Tiles tiles;  ///< Only of in-edges, if asked for.

  bool built() const { return !offsets.empty(); }
};

struct Block {
  BlockIndex index = 0;
  Vertex boundary = 0;
  Vertex owned = 0;
  bool vertex_cut = false;

  Array<Id> ids;          ///< Of every vertex, ghosts included.
  Array<Address> owners;  ///< Of each ghost.
  Array<std::uint32_t> copy_offsets;
  Array<Address> copies;  ///< The ghosts that stand for each boundary vertex.

  Adjacency out;
  Adjacency in;                     ///< Only in a directed graph, if asked for.
  Adjacency simple;                 ///< Distinct neighbours either way, ascending, if asked for.
  Array<std::uint8_t> simple_ways;  ///< In a directed graph: 2 where edges run both ways, else 1.

  Vertex size() const { return static_cast<Vertex>(ids.size()); }
  bool is_ghost(Vertex v) const { return v >= owned; }
  /// Only vertices below this have arcs.
  Vertex with_arcs() const { return vertex_cut ? size() : owned; }
  Address address(Vertex v) const { return is_ghost(v) ? owners[v - owned] : Address{index, v}; }

  std::span<const Address> copies_of(Vertex v) const {
    if (v >= boundary) return {};
    return copies.subspan(copy_offsets[v], copy_offsets[v + 1] - copy_offsets[v]);
  }

  /// The vertex or ghost that stands here for `at`, or `size()` if there is none.
  Vertex find(Address at) const {
    if (at.block == index) return at.vertex;
    const auto found = std::lower_bound(owners.begin(), owners.end(), at);
    if (found == owners.end() || *found != at) return size();
    return owned + static_cast<Vertex>(found - owners.begin());
  }
};

}  // namespace blockgraph
