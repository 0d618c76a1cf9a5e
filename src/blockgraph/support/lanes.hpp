#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

namespace blockgraph {

/// Numbers side by side in a vector register. A comparison gives -1 in each lane where it holds.
template <class T, unsigned Count>
using Lanes [[gnu::vector_size(Count * sizeof(T))]] = T;

/// From the start of `items`, with zeros past their end.
template <class T, class Vector>
void load_lanes(std::span<const T> items, Vector& lanes) {
  if (items.size_bytes() >= sizeof lanes) [[likely]] {
    std::memcpy(&lanes, items.data(), sizeof lanes);
  } else {
    std::array<T, sizeof lanes / sizeof(T)> padded{};
    std::ranges::copy(items, padded.begin());
    std::memcpy(&lanes, padded.data(), sizeof lanes);
  }
}

template <class Vector>
bool any_lane(const Vector& lanes) {
  std::uint64_t any = 0;
  for (const auto word : std::bit_cast<std::array<std::uint64_t, sizeof lanes / 8>>(lanes))
    any |= word;
  return any != 0;
}

}  // namespace blockgraph
