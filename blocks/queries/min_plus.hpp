// The two loops that a lookup in the boundary index spends its time in.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

namespace blockgraph {

/// The least of `left[i] + matrix[i][j] + right[j]`, or `ceiling` if that is less.
template <class Entry>
Entry least_through(std::span<const Entry> left, const Entry* matrix, std::span<const Entry> right,
                    Entry ceiling) {
  Entry best = ceiling;
  for (const Entry before : left) {
    Entry rest = ceiling;
    for (std::size_t j = 0; j < right.size(); ++j) rest = std::min(rest, matrix[j] + right[j]);
    best = std::min(best, before + rest);
    matrix += right.size();
  }
  return best;
}

/// The most by which an entry of `a` exceeds that of `b`, or zero.
template <class Entry>
Entry greatest_excess(std::span<const Entry> a, const Entry* b) {
  Entry most = 0;
  for (std::size_t i = 0; i < a.size(); ++i) most = std::max(most, std::max(a[i], b[i]) - b[i]);
  return most;
}

/// The same, with the widest vectors that the processor has.
std::uint32_t least_through(std::span<const std::uint32_t> left, const std::uint32_t* matrix,
                            std::span<const std::uint32_t> right, std::uint32_t ceiling);
std::uint32_t greatest_excess(std::span<const std::uint32_t> a, const std::uint32_t* b);

}  // namespace blockgraph
