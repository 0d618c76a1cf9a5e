#include "blockgraph/graph/number_set.hpp"

#include <atomic>
#include <mutex>
#include <numeric>

#include <boost/sort/spreadsort/integer_sort.hpp>

#include "blockgraph/support/bits.hpp"
#include "blockgraph/support/numbers.hpp"
#include "blockgraph/support/parallel.hpp"

namespace blockgraph {
namespace {

using Columns = std::initializer_list<std::span<std::uint32_t>>;

/// One more than the largest plain number.
std::uint32_t bound_of(Columns columns) {
  std::uint32_t bound = 0;
  std::mutex mutex;
  for (const auto column : columns) {
    parallel_ranges(column.size(), [&](std::size_t first, std::size_t last) {
      std::int32_t largest = -1;  // Handles that are not plain numbers read as negative.
      for (std::size_t i = first; i < last; ++i) {
        largest = std::max(largest, static_cast<std::int32_t>(column[i]));
      }
      const std::lock_guard lock{mutex};
      bound = std::max(bound, static_cast<std::uint32_t>(largest) + 1);
    });
  }
  return bound;
}

/// Marks bytes first, since threads can share those without locked instructions.
Buffer<std::uint64_t> presence(Columns columns, std::uint32_t bound) {
  Buffer<std::uint64_t> bits{bound / 64 + 1};
  Buffer<std::uint8_t> marks{bits.size() * 64, 0};
  for (const auto column : columns) {
    parallel_each(column.size(), [column, mark = marks.data(),
                                  repeats = column.size() / 4 > bound](std::size_t i) {
      if (column[i] >= not_plain) return;
      const std::atomic_ref seen{mark[column[i]]};
      // Where numbers repeat a lot, reading first keeps the cores from passing lines back and
      // forth.
      if (!repeats || seen.load(std::memory_order_relaxed) == 0)
        seen.store(1, std::memory_order_relaxed);
    });
  }
  parallel_each(bits.size(), [&](std::size_t word) { bits[word] = as_bits(&marks[word * 64]); });
  return bits;
}

Buffer<std::uint32_t> distinct_numbers(Columns columns) {
  Buffer<std::uint32_t> numbers;
  for (const auto column : columns) {
    std::ranges::copy_if(column, std::back_inserter(numbers),
                         [](std::uint32_t handle) { return handle < not_plain; });
  }
  boost::sort::spreadsort::integer_sort(numbers.begin(), numbers.end());
  numbers.resize(
      static_cast<std::size_t>(std::unique(numbers.begin(), numbers.end()) - numbers.begin()));
  return numbers;
}

}  // namespace

NumberSet::NumberSet(Columns columns) {
  const std::uint32_t bound = bound_of(columns);
  std::size_t handles = 0;
  for (const auto column : columns) handles += column.size();

  Buffer<std::uint32_t> numbers;
  if (bound / 8 <= handles) {
    bits_ = presence(columns, bound);
    const auto count =
        std::transform_reduce(bits_.begin(), bits_.end(), 0U, std::plus<>{},
                              [](std::uint64_t word) { return std::popcount(word); });
    if (const std::uint32_t first = bits_[0] % 2 == 0 ? 1 : 0;
        count > 0 && first + count == bound) {
      names_ = {.count = count, .first = first};
      return;
    }
    for (std::uint32_t word = 0; word < bits_.size(); ++word) {
      before_.push_back(static_cast<std::uint32_t>(numbers.size()));
      for (std::uint64_t left = bits_[word]; left != 0; left &= left - 1) {
        numbers.push_back(word * 64 + static_cast<std::uint32_t>(std::countr_zero(left)));
      }
    }
  } else {
    numbers = distinct_numbers(columns);
    shift_ = static_cast<unsigned>(std::bit_width(bound / (numbers.size() + 1)));
    before_.resize((bound >> shift_) + 2, 0);
    for (const auto number : numbers) ++before_[(number >> shift_) + 1];
    std::partial_sum(before_.begin(), before_.end(), before_.begin());
  }
  names_ = Names::of_numbers(std::move(numbers));
}

}  // namespace blockgraph
