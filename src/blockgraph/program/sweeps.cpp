#include "blockgraph/program/sweeps.hpp"

#include "blockgraph/support/wide_vectors.hpp"

namespace blockgraph {
namespace {

template <std::size_t Width>
void copy_rows(const std::uint16_t* slots, std::uint16_t own, std::size_t count,
               std::uint16_t spare, std::uint16_t* __restrict to) {
  for (std::size_t i = 0; i < count * Width; i += Width, ++own) {
    for (std::size_t slot = i; slot < i + Width; ++slot)
      to[slot] = slots[slot] == own ? spare : slots[slot];
  }
}

template <class Degree>
double divide_each(std::span<double> items, const Degree& degree) {
  std::uint32_t least = 1;
  for (std::size_t v = 0; v < items.size(); ++v) {
    least = std::min(least, degree(v));
    items[v] /= std::max(degree(v), 1U);
  }
  double left = 0;
  for (std::size_t v = 0; least == 0 && v < items.size(); ++v)
    left += items[v] * static_cast<double>(degree(v) == 0);
  return left;
}

}  // namespace

WITH_WIDE_VECTORS void copy_slots(const View& view, Vertex first, Vertex count, std::uint16_t spare,
                                  std::uint16_t* to) {
  const std::uint16_t* slots = view.arcs().slots.data() + std::size_t{first} * view.arcs().width;
  const auto own = static_cast<std::uint16_t>(first);
  view.arcs().width == 4 ? copy_rows<4>(slots, own, count, spare, to)
                         : copy_rows<8>(slots, own, count, spare, to);
}

WITH_WIDE_VECTORS double divide_by_degrees(const View& view, std::span<double> items) {
  const std::uint32_t* offsets = view.arcs().offsets.data();
  const std::span<const std::uint32_t> whole = view.arcs().whole_degrees;
  const auto owned = items.first(view.block().owned);
  return whole.empty()
             ? divide_each(owned, [=](std::size_t v) { return offsets[v + 1] - offsets[v]; })
             : divide_each(owned, [=](std::size_t v) { return whole[v]; });
}

}  // namespace blockgraph
