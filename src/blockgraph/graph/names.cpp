#include "blockgraph/graph/names.hpp"

#include <charconv>

#include <boost/iterator/counting_iterator.hpp>

#include "blockgraph/support/numbers.hpp"

namespace blockgraph {

bool integer_less(std::string_view a, std::string_view b) {
  const bool negative = a.starts_with('-');
  if (negative != b.starts_with('-')) return negative;
  if (negative) std::swap(a, b);
  return a.size() != b.size() ? a.size() < b.size() : a < b;
}

std::string_view Names::view(std::uint32_t rank, Digits& digits) const {
  if (!offsets.empty()) return {bytes.data() + offsets[rank], offsets[rank + 1] - offsets[rank]};
  const std::uint32_t number = numbers.empty() ? first + rank : numbers[rank];
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
}

std::string Names::text(std::uint32_t rank) const {
  Digits digits;
  return std::string{view(rank, digits)};
}

std::optional<std::uint32_t> Names::find(std::string_view name) const {
  if (const std::uint32_t number = plain_number(name); offsets.empty() && number != not_plain) {
    const auto rank = numbers.empty()
                          ? number - first
                          : static_cast<std::uint32_t>(std::ranges::lower_bound(numbers, number) -
                                                       numbers.begin());
    if (rank >= count || (!numbers.empty() && numbers[rank] != number)) return std::nullopt;
    return rank;
  }
  if (offsets.empty() && numbers.empty()) {
    const std::uint32_t rank = plain_number(name) - first;
    return rank < count ? std::optional{rank} : std::nullopt;
  }
  if (all_integers && !is_canonical_integer(name)) return std::nullopt;
  Digits digits;
  const std::uint32_t rank = *std::partition_point(
      boost::counting_iterator<std::uint32_t>{0}, boost::counting_iterator<std::uint32_t>{count},
      [&](std::uint32_t at) {
        return all_integers ? integer_less(view(at, digits), name) : view(at, digits) < name;
      });
  if (rank == count || view(rank, digits) != name) return std::nullopt;
  return rank;
}

Names Names::of_numbers(Buffer<std::uint32_t> numbers) {
  Names names;
  names.count = static_cast<std::uint32_t>(numbers.size());
  if (numbers.empty()) return names;
  names.first = numbers[0];
  if (numbers.back() - numbers[0] + 1 != names.count) names.numbers = std::move(numbers);
  return names;
}

Names Names::subset(std::span<const std::uint32_t> ranks) const {
  if (offsets.empty()) {
    Buffer<std::uint32_t> kept;
    for (const auto rank : ranks) kept.push_back(numbers.empty() ? first + rank : numbers[rank]);
    return of_numbers(std::move(kept));
  }
  Buffer<std::uint64_t> kept_offsets{1, 0};
  Buffer<char> kept_bytes;
  Digits digits;
  for (const auto rank : ranks) {
    kept_bytes.append(view(rank, digits));
    kept_offsets.push_back(kept_bytes.size());
  }
  return {.count = static_cast<std::uint32_t>(ranks.size()),
          .offsets = std::move(kept_offsets),
          .bytes = std::move(kept_bytes),
          .all_integers = all_integers};
}

}  // namespace blockgraph
