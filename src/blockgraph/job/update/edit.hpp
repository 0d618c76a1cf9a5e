// Turns what a user adds and removes into a store's `Changes`, with one pass over its edge table.
#pragma once

#include "blockgraph/graph/changes.hpp"

namespace blockgraph {

/// Removals come first, so an edge that is in both is replaced.
struct Edit {
  Graph added;
  Graph removed;  ///< Only its edges count. Any weights and attributes say which of parallel ones.
  Names removed_vertices;  ///< Their edges go too.

  /// Whether removing `u v` leaves `v u`. If it is undeclared and that matters, the edit is
  /// refused.
  Direction direction = Direction::undeclared;
};

struct EditOutcome {
  std::uint64_t added_edges = 0;
  std::uint64_t removed_edges = 0;
  std::uint64_t removed_vertices = 0;
  std::uint64_t missing_edges = 0;
  std::uint64_t missing_vertices = 0;
  std::vector<std::string> missing;  ///< The first few of each, in words.
};

/// Changes all but the blocks of `changes`, which are for `place_changes`.
EditOutcome apply_edit(const BlockGraph& base, Changes& changes, const Edit& edit);

/// Each name's rank in the base, or `absent` if it was never there or has been removed.
Buffer<std::uint32_t> ranks_in_base(const BlockGraph& base, const Changes& changes,
                                    const Names& names);

}  // namespace blockgraph
