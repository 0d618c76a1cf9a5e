// A parallel, stable counting sort: the way that every adjacency structure here is built.
#pragma once

#include <numeric>
#include <vector>

#include "blockgraph/support/buffer.hpp"
#include "blockgraph/support/parallel.hpp"

namespace blockgraph {

/// Calls `each(item, emit)` twice for every item. It must call `emit(key, payload...)` the same way
/// both times, for fewer than 2^32 entries in all. In between comes `allocate(entries)`; then
/// `place(slot, payload...)` receives each entry. Returns where each key's slots start.
template <class Each, class Allocate, class Place>
Buffer<std::uint32_t> group_into(std::size_t keys, std::size_t items, const Each& each,
                                 const Allocate& allocate, const Place& place) {
  // Each lane has its own counters, so lanes are capped to keep those smaller than the entries.
  const std::size_t lanes =
      std::min({std::size_t{available_cores()}, items / 32768 + 1, 2 * items / (keys + 1) + 2});
  std::vector<Buffer<std::uint32_t>> cursors(lanes);
  const auto pass = [&](std::size_t lane, const auto& emit) {
    const std::size_t last = items * (lane + 1) / lanes;
    for (std::size_t item = items * lane / lanes; item < last; ++item) each(item, emit);
  };
  parallel_for(lanes, [&](std::size_t lane, unsigned /*thread*/) {
    // The spare counters keep two lanes' off one cache line.
    cursors[lane].resize(keys + 16, 0);
    std::uint32_t* counts = cursors[lane].data();
    pass(lane, [counts](std::size_t key, const auto&...) { ++counts[key]; });
  });
  std::uint32_t entries = 0;
  for (std::size_t key = 0; key < keys; ++key) {
    for (auto& counts : cursors) entries += std::exchange(counts[key], entries);
  }
  allocate(entries);
  // The last lane counts one place up, so that its cursors finish as the offsets.
  Buffer<std::uint32_t>& offsets = cursors.back();
  std::copy_backward(offsets.begin(), offsets.begin() + keys, offsets.begin() + keys + 1);
  offsets[0] = 0;
  parallel_for(lanes, [&](std::size_t lane, unsigned /*thread*/) {
    std::uint32_t* next = cursors[lane].data() + (lane + 1 == lanes ? 1 : 0);
    pass(lane,
         [&, next](std::size_t key, const auto&... payload) { place(next[key]++, payload...); });
  });
  offsets.resize(keys + 1);
  return std::move(offsets);
}

template <class T>
struct Groups {
  Buffer<std::uint32_t> offsets;
  Buffer<T> items;

  std::size_t size() const { return offsets.size() - 1; }
  std::span<const T> operator[](std::size_t key) const {
    return {items.data() + offsets[key], items.data() + offsets[key + 1]};
  }
  std::span<T> operator[](std::size_t key) {
    return {items.data() + offsets[key], items.data() + offsets[key + 1]};
  }
};

/// `group_into` for entries that are one value: `emit(key, value)`.
template <class T, class Each>
Groups<T> group(std::size_t keys, std::size_t items, const Each& each) {
  Groups<T> groups;
  groups.offsets = group_into(
      keys, items, each, [&](std::size_t entries) { groups.items.resize(entries); },
      [&](std::uint32_t slot, const T& value) { groups.items[slot] = value; });
  return groups;
}

}  // namespace blockgraph
