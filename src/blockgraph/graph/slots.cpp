#include "blockgraph/graph/slots.hpp"

#include <array>

namespace blockgraph {
namespace {

/// The narrowest slots that hold nearly every vertex's arcs, or zero.
std::uint32_t slot_width(const Block& block, const Adjacency& arcs) {
  if (block.size() > UINT16_MAX || block.owned == 0 || block.vertex_cut) return 0;
  for (const std::uint32_t width : {4U, 8U}) {
    Vertex spills = 0;
    for (Vertex v = 0; v < block.owned; ++v) {
      spills += arcs.offsets[v + 1] - arcs.offsets[v] > width ? 1 : 0;
    }
    if (spills <= block.owned / 8) return width;
  }
  return 0;
}

/// `items`, given by arc, laid out in slots. `spare(v)` fills the slots that `v` does not use.
template <class Slot, class Item, class Spare>
Array<Slot> in_slots(const Block& block, const Adjacency& arcs, std::span<const Item> items,
                     const Spare& spare, const Arena& arena) {
  const std::uint32_t width = arcs.width;
  return arena.make<Slot>(std::size_t{block.owned} * width, [&](std::span<Slot> slots) {
    const std::size_t last_arc = std::max<std::size_t>(items.size(), 1) - 1;
    for (Vertex v = 0; v < block.owned; ++v) {
      const std::size_t first = arcs.offsets[v];
      const std::size_t degree = arcs.offsets[v + 1] - first;
      Slot* row = &slots[std::size_t{v} * width];
      bool spills = degree > width || degree == 0;
      if (!spills) {
        for (std::size_t i = 0; i < width; ++i) {
          const std::size_t arc = std::min(first + i, last_arc);
          const std::array<Slot, 2> choice{spare(v), static_cast<Slot>(items[arc])};
          row[i] = choice[i < degree ? 1 : 0];
          spills |= (i < degree) & (arcs.targets[arc] == v);
        }
      }
      if (spills) std::fill_n(row, width, spare(v));
    }
  });
}

}  // namespace

void add_slots(const Block& block, Adjacency& arcs, const Arena& arena) {
  arcs.width = slot_width(block, arcs);
  if (arcs.width == 0) return;
  const auto itself = [](Vertex v) { return static_cast<std::uint16_t>(v); };
  arcs.slots = in_slots<std::uint16_t, Vertex>(block, arcs, arcs.targets, itself, arena);
  arcs.slot_weights = std::visit(
      [&]<class T>(const Array<T>& weights) -> Weights {
        if (weights.size() != arcs.targets.size()) return weights;
        return in_slots<T, T>(block, arcs, weights, [](Vertex) { return T{0}; }, arena);
      },
      arcs.weights);
}

}  // namespace blockgraph
