#pragma once

#include "blockgraph/graph/block.hpp"

namespace blockgraph {

/// Whether the block's values overflow a core's cache, and it has arcs enough to fill tiles.
bool wants_tiles(const Block& block, const Adjacency& arcs);

Tiles make_tiles(const Block& block, const Adjacency& arcs);

/// Whether tiles that were read from a file lead only to the block's vertices.
bool are_within(const Tiles& tiles, const Block& block);

/// Calls `visit(first source, first target, arcs)` for each tile.
template <class Visit>
void each_tile(const Tiles& tiles, const Block& block, const Visit& visit) {
  const std::size_t rows = Tiles::along(block.owned);
  for (std::size_t tile = 0; tile + 1 < tiles.starts.size(); ++tile) {
    const std::uint32_t first = tiles.starts[tile];
    visit(tile % rows * Tiles::side, tile / rows * Tiles::side,
          tiles.arcs.subspan(first, tiles.starts[tile + 1] - first));
  }
}

}  // namespace blockgraph
