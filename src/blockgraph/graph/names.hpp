#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "blockgraph/support/buffer.hpp"

namespace blockgraph {

/// A sorted set of texts, known by their ranks: a graph's ids, or an attribute's values.
/// It takes the smallest of three forms: a run of numbers, listed numbers, or listed texts.
struct Names {
  std::uint32_t count = 0;
  std::uint32_t first = 0;       ///< Where the run starts, when nothing is listed.
  Array<std::uint32_t> numbers;  ///< Listed numbers.
  Array<std::uint64_t> offsets;  ///< Listed texts: `count + 1` positions in `bytes`.
  Array<char> bytes;
  bool all_integers = true;  ///< Whether the order is by value rather than by bytes.

  /// Room for spelling out a number.
  using Digits = std::array<char, 10>;

  /// The name of `rank`, valid as long as this set and `digits` are.
  std::string_view view(std::uint32_t rank, Digits& digits) const;
  std::string text(std::uint32_t rank) const;
  std::optional<std::uint32_t> find(std::string_view name) const;

  /// The names whose ranks are listed, in ascending order, in `ranks`.
  Names subset(std::span<const std::uint32_t> ranks) const;

  /// From distinct numbers in ascending order.
  static Names of_numbers(Buffer<std::uint32_t> numbers);
};

/// Orders canonical integers of any length by value.
bool integer_less(std::string_view a, std::string_view b);

}  // namespace blockgraph
