// Comparing texts where they lie would miss the cache at every step, so each is sorted by a key of
// its next twelve bytes, and only ties look further.
#include "blockgraph/graph/text_order.hpp"

#include <bit>
#include <mutex>
#include <vector>

#include <boost/endian/conversion.hpp>
#include <boost/sort/pdqsort/pdqsort.hpp>

#include "blockgraph/graph/grouping.hpp"
#include "blockgraph/support/numbers.hpp"
#include "blockgraph/support/parallel.hpp"

namespace blockgraph {
namespace {

/// Twelve bytes of key above the text's 32-bit index.
__extension__ using Entry = unsigned __int128;
constexpr std::size_t key_bytes = 12;

using Texts = std::span<const std::string_view>;

std::uint32_t index_of(Entry entry) { return static_cast<std::uint32_t>(entry); }
Entry key_of(Entry entry) { return entry >> 32; }

Entry entry_at(std::string_view text, std::size_t depth, std::uint32_t index) {
  text.remove_prefix(std::min(depth, text.size()));
  const auto* bytes = reinterpret_cast<const unsigned char*>(text.data());
  const std::size_t count = std::min(key_bytes, text.size());
  // Loads that overlap cover any length from four bytes up, and read nothing outside the text.
  const auto four_at = [&](std::size_t i) {
    return Entry{boost::endian::load_big_u32(bytes + i)} << (96 - 8 * i);
  };
  if (count >= 4)
    return four_at(0) | four_at(std::min<std::size_t>(4, count - 4)) | four_at(count - 4) | index;
  Entry entry = index;
  for (std::size_t i = 0; i < count; ++i) entry |= Entry{bytes[i]} << (120 - 8 * i);
  return entry;
}

/// Keys integers by value. Those too long for a key tie at either end.
Entry integer_entry(std::string_view text, std::uint32_t index) {
  constexpr std::size_t most_digits = 28;
  constexpr Entry zero = Entry{1} << 95;
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  Entry value = text.size() > most_digits ? zero - 1 : 0;
  if (value == 0) {
    for (const char digit : text) value = value * 10 + static_cast<unsigned>(digit - '0');
  }
  return (negative ? zero - value : zero + value) << 32 | index;
}

/// Sorts entries whose keys were taken at `depth`.
void sort_entries(std::span<Entry> all, Texts texts, std::size_t start_depth, bool integers) {
  std::vector<std::pair<std::span<Entry>, std::size_t>> work{{all, start_depth}};
  while (!work.empty()) {
    const auto [entries, depth] = work.back();
    work.pop_back();
    boost::sort::pdqsort_branchless(entries.begin(), entries.end());
    for (std::size_t first = 0, last = 1; first < entries.size(); first = last++) {
      while (last < entries.size() && key_of(entries[last]) == key_of(entries[first])) ++last;
      const auto tie = entries.subspan(first, last - first);
      if (tie.size() == 1) continue;
      const bool ends_here = (key_of(tie[0]) & 0xff) == 0;
      if (integers || ends_here) {
        std::ranges::sort(tie, [&](Entry a, Entry b) {
          const auto x = texts[index_of(a)];
          const auto y = texts[index_of(b)];
          return integers ? integer_less(x, y) : x < y;
        });
      } else {
        for (Entry& e : tie) e = entry_at(texts[index_of(e)], depth + key_bytes, index_of(e));
        work.emplace_back(tie, depth + key_bytes);
      }
    }
  }
}

std::size_t common_prefix(Texts texts) {
  std::size_t shortest = texts.empty() ? 0 : texts[0].size();
  std::mutex mutex;
  parallel_ranges(texts.size(), [&](std::size_t first, std::size_t last) {
    std::string_view prefix = texts[0];
    for (std::size_t i = first; i < last && !prefix.empty(); ++i) {
      prefix = {prefix.begin(), std::ranges::mismatch(prefix, texts[i]).in1};
    }
    const std::lock_guard lock{mutex};
    shortest = std::min(shortest, prefix.size());
  });
  return shortest;
}

/// Sample sort: splitters cut the entries into buckets that fit the cache and sort in parallel.
Buffer<Entry> sorted_entries(Texts texts, bool integers) {
  const std::size_t depth = integers ? 0 : common_prefix(texts);
  const auto entry_of = [&](std::size_t i) {
    const auto index = static_cast<std::uint32_t>(i);
    return integers ? integer_entry(texts[i], index) : entry_at(texts[i], depth, index);
  };

  const std::size_t buckets = std::bit_floor(std::clamp<std::size_t>(texts.size() >> 14, 1, 256));
  constexpr std::size_t oversampling = 8;
  std::vector<Entry> sample(buckets > 1 ? buckets * oversampling : 0);
  for (std::size_t i = 0; i < sample.size(); ++i) {
    sample[i] = key_of(entry_of(i * texts.size() / sample.size()));
  }
  std::ranges::sort(sample);
  Buffer<std::uint8_t> bucket_of{texts.size()};
  parallel_each(texts.size(), [&](std::size_t i) {
    const Entry key = key_of(entry_of(i));
    std::size_t bucket = 0;
    for (std::size_t half = buckets / 2; half > 0; half /= 2) {
      bucket += half * static_cast<std::size_t>(sample[(bucket + half) * oversampling] <= key);
    }
    bucket_of[i] = static_cast<std::uint8_t>(bucket);
  });
  Groups<Entry> grouped;
  grouped.offsets = group_into(
      buckets, texts.size(), [&](std::size_t i, auto&& emit) { emit(bucket_of[i], i); },
      [&](std::size_t entries) { grouped.items.resize(entries); },
      [&](std::uint32_t slot, std::size_t i) { grouped.items[slot] = entry_of(i); });
  parallel_for(buckets, [&](std::size_t bucket, unsigned /*thread*/) {
    sort_entries(grouped[bucket], texts, depth, integers);
  });
  return std::move(grouped.items);
}

}  // namespace

SortedTexts sort_texts(Texts texts) {
  const bool integers = std::ranges::all_of(texts, is_canonical_integer);
  Buffer<Entry> entries = sorted_entries(texts, integers);

  constexpr std::size_t ahead = 16;
  Buffer<std::uint32_t> ranks{texts.size()};
  Buffer<std::uint64_t> offsets{texts.size() + 1};
  offsets[0] = 0;
  parallel_each(texts.size(), [&](std::size_t rank) {
    const std::uint32_t soon = index_of(entries[std::min(rank + ahead, texts.size() - 1)]);
    __builtin_prefetch(&ranks[soon]);
    __builtin_prefetch(&texts[soon]);
    ranks[index_of(entries[rank])] = static_cast<std::uint32_t>(rank);
    offsets[rank + 1] = texts[index_of(entries[rank])].size();
  });
  entries = {};
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  Buffer<char> bytes{offsets.back()};
  parallel_each(texts.size(), [&](std::size_t i) {
    __builtin_prefetch(&offsets[ranks[std::min(i + 2 * ahead, texts.size() - 1)]]);
    __builtin_prefetch(bytes.data() + offsets[ranks[std::min(i + ahead, texts.size() - 1)]]);
    std::ranges::copy(texts[i], bytes.data() + offsets[ranks[i]]);
  });
  return {{.count = static_cast<std::uint32_t>(texts.size()),
           .offsets = std::move(offsets),
           .bytes = std::move(bytes),
           .all_integers = integers},
          std::move(ranks)};
}

}  // namespace blockgraph
