#pragma once

#include <bit>
#include <initializer_list>

#include "blockgraph/graph/names.hpp"

namespace blockgraph {

/// The distinct plain numbers in some columns of handles, with each one's rank. Its memory follows
/// how many there are, not how large they are.
class NumberSet {
 public:
  explicit NumberSet(std::initializer_list<std::span<std::uint32_t>> columns);

  const Names& names() const { return names_; }

  /// `number` must be in the set.
  std::uint32_t rank(std::uint32_t number) const {
    if (names_.numbers.empty()) return number - names_.first;
    const std::uint32_t bucket = number >> shift_;
    if (!bits_.empty()) {
      const std::uint64_t below = bits_[bucket] & ((std::uint64_t{1} << number % 64) - 1);
      return before_[bucket] + static_cast<std::uint32_t>(std::popcount(below));
    }
    const std::uint32_t* all = names_.numbers.data();
    return static_cast<std::uint32_t>(
        std::lower_bound(all + before_[bucket], all + before_[bucket + 1], number) - all);
  }

 private:
  Names names_;
  unsigned shift_ = 6;
  Buffer<std::uint32_t> before_;  ///< How many numbers lie below each bucket of 2^shift.
  Buffer<std::uint64_t> bits_;    ///< Which numbers are present; empty if they are too sparse.
};

}  // namespace blockgraph
