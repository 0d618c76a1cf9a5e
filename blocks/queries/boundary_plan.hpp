// How much of the boundary index a graph gets, within a budget of memory. With b boundary vertices
// in a block of n, and B in all:
//
//     rows     n * b for each block   from every vertex to its block's boundary, and back
//     marks    n * 16 for each block  from every vertex to some far-flung ones, and back
//     table     B * B                  between all boundary vertices
//     cliques  b * b for each block   the rows of boundary vertices alone
//
// Rows and table answer by looking up. Where they do not fit, a search jumps across blocks by their
// cliques; a block whose clique does not fit either, or is far denser than itself, keeps its edges.
#pragma once

#include "blocks/queries/ends.hpp"

namespace blockgraph {

/// A vertex's distances to them fill one line of the cache.
inline constexpr std::size_t landmarks_per_block = 16;

/// A query with both ends in one block needs a search, which costs as much as a hundred lookups.
inline constexpr BlockIndex blocks_for_lookups = 64;

struct BoundaryPlan {
  BoundaryPlan(const BlockGraph& graph, double entry_bytes, double budget);

  bool has_table = false;
  std::vector<Vertex> rows;  ///< By block: how many of its vertices have one.
  std::size_t cliques = 0;   ///< Blocks whose boundary vertices have rows.
  double work = 0;           ///< To build it all, counted in vertices that a search settles.

  std::string describe() const;
  /// The same for two plans of one graph only if they hold the same.
  std::string signature() const;
};

}  // namespace blockgraph
