#include "blockgraph/graph/slots.hpp"

#include <functional>

#include "blockgraph/support/lanes.hpp"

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
template <std::uint32_t Width, class Slot, class Item, class Spare>
void fill_slots(const Adjacency& arcs, std::span<const Item> items, const Spare& spare,
                std::span<Slot> slots) {
  using Mask = Lanes<std::conditional_t<sizeof(Item) == 4, std::int32_t, std::int64_t>, Width>;
  Lanes<std::int32_t, Width> places{};
  for (std::uint32_t i = 0; i < Width; ++i) places[i] = static_cast<std::int32_t>(i);
  const std::uint32_t* const offsets = arcs.offsets.data();
  const std::span<const Vertex> targets = arcs.targets;
  for (Vertex v = 0; v < slots.size() / Width; ++v) {
    const std::uint32_t first = offsets[v];
    const std::uint32_t degree = offsets[v + 1] - first;
    Lanes<Vertex, Width> ends;
    Lanes<Item, Width> row;
    load_lanes(targets.subspan(first), ends);
    load_lanes(items.subspan(first), row);
    auto is_used = places < static_cast<std::int32_t>(degree > Width ? 0 : degree);
    if (any_lane(is_used & (ends == v))) [[unlikely]]
      is_used = decltype(is_used){};
    row = __builtin_convertvector(is_used, Mask) ? row : static_cast<Item>(spare(v));
    const auto narrowed = __builtin_convertvector(row, Lanes<Slot, Width>);
    std::memcpy(&slots[std::size_t{v} * Width], &narrowed, sizeof narrowed);
  }
}

template <class Slot, class Item, class Spare>
Array<Slot> in_slots(const Block& block, const Adjacency& arcs, std::span<const Item> items,
                     const Spare& spare, const Arena& arena) {
  return arena.make<Slot>(std::size_t{block.owned} * arcs.width, [&](std::span<Slot> slots) {
    arcs.width == 4 ? fill_slots<4>(arcs, items, spare, slots)
                    : fill_slots<8>(arcs, items, spare, slots);
  });
}

}  // namespace

void add_slots(const Block& block, Adjacency& arcs, const Arena& arena) {
  arcs.width = slot_width(block, arcs);
  if (arcs.width == 0) return;
  arcs.slots = in_slots<std::uint16_t, Vertex>(block, arcs, arcs.targets, std::identity{}, arena);
  arcs.slot_weights = std::visit(
      [&]<class T>(const Array<T>& weights) -> Weights {
        if (weights.size() != arcs.targets.size()) return weights;
        return in_slots<T, T>(block, arcs, weights, [](Vertex) { return T{0}; }, arena);
      },
      arcs.weights);
}

}  // namespace blockgraph
