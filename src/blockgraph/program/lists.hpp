#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace blockgraph {

/// A list for each of some keys, in two flat arrays: the adjacency of a graph that a program makes.
template <class T>
struct Lists {
  std::vector<std::uint32_t> offsets;
  std::vector<T> items;

  std::span<const T> operator[](std::size_t key) const {
    return {items.data() + offsets[key], items.data() + offsets[key + 1]};
  }
};

/// Calls `each(add)` twice. It must call `add(key, item)` the same way both times.
template <class T, class Each>
Lists<T> make_lists(std::size_t keys, const Each& each) {
  Lists<T> lists{std::vector<std::uint32_t>(keys + 2), {}};
  each([&](std::size_t key, const T& /*item*/) { ++lists.offsets[key + 2]; });
  std::partial_sum(lists.offsets.begin(), lists.offsets.end(), lists.offsets.begin());
  lists.items.resize(lists.offsets.back());
  each([&](std::size_t key, const T& item) { lists.items[lists.offsets[key + 1]++] = item; });
  return lists;
}

}  // namespace blockgraph
