#include "blockgraph/graph/tiles.hpp"

#include "blockgraph/graph/grouping.hpp"

namespace blockgraph {
namespace {

std::size_t tile_count(const Block& block) {
  return Tiles::along(block.owned) * Tiles::along(block.size());
}

}  // namespace

bool wants_tiles(const Block& block, const Adjacency& arcs) {
  constexpr std::size_t least_arcs_per_tile = 64;
  return !block.vertex_cut && block.size() > 8 * Tiles::side &&
         arcs.targets.size() > least_arcs_per_tile * tile_count(block);
}

Tiles make_tiles(const Block& block, const Adjacency& arcs) {
  const std::size_t rows = Tiles::along(block.owned);
  auto tiles = group<Tiles::Arc>(tile_count(block), block.owned, [&](std::size_t v, auto&& emit) {
    const std::uint32_t first = arcs.offsets[v];
    for (const Vertex target : arcs.targets.subspan(first, arcs.offsets[v + 1] - first)) {
      emit(target / Tiles::side * rows + v / Tiles::side,
           Tiles::Arc{static_cast<std::uint16_t>(v % Tiles::side),
                      static_cast<std::uint16_t>(target % Tiles::side)});
    }
  });
  return {std::move(tiles.offsets), std::move(tiles.items)};
}

bool are_within(const Tiles& tiles, const Block& block) {
  if (tiles.starts.size() != tile_count(block) + 1) return false;
  bool within = true;
  each_tile(tiles, block, [&](std::size_t source, std::size_t target, auto arcs) {
    Tiles::Arc last{};
    for (const Tiles::Arc arc : arcs)
      last = {std::max(last.source, arc.source), std::max(last.target, arc.target)};
    within = within && source + last.source < block.owned && target + last.target < block.size();
  });
  return within;
}

}  // namespace blockgraph
