#include "blockgraph/graph/name_pool.hpp"

#include <atomic>
#include <cstring>
#include <mutex>
#include <numeric>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "blockgraph/graph/number_set.hpp"
#include "blockgraph/graph/text_order.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/parallel.hpp"

namespace blockgraph {
namespace {

constexpr unsigned shard_bits = 3;
constexpr unsigned shard_count = 1 << shard_bits;

unsigned shard_of(std::uint64_t hash) { return static_cast<unsigned>(hash >> (64 - shard_bits)); }

}  // namespace

/// An open-addressing table. It is not a library's because the misses of a whole column must
/// overlap, and no packaged map lets its caller prefetch.
struct NamePool::Shard {
  struct Slot {
    std::uint32_t hash;
    std::uint32_t index;   ///< `absent` in a free slot.
    std::uint64_t extent;  ///< The text's offset, above 24 bits of length.
  };
  static constexpr unsigned length_bits = 24;

  std::mutex mutex;
  Buffer<Slot> slots{16, {0, absent, 0}};
  Buffer<char> bytes;
  std::uint32_t count = 0;

  std::size_t home(std::uint64_t hash) const { return hash & (slots.size() - 1); }

  std::string_view text(const Slot& slot) const {
    return {bytes.data() + (slot.extent >> length_bits), slot.extent & ((1 << length_bits) - 1)};
  }

  void grow() {
    Buffer<Slot> old{slots.size() * 2, {0, absent, 0}};
    old.swap(slots);
    for (const Slot& slot : old) {
      if (slot.index == absent) continue;
      std::size_t at = home(slot.hash);
      while (slots[at].index != absent) at = home(at + 1);
      slots[at] = slot;
    }
  }

  std::uint32_t find_or_add(std::string_view name, std::uint32_t hash) {
    std::size_t at = home(hash);
    for (; slots[at].index != absent; at = home(at + 1)) {
      if (slots[at].hash == hash && text(slots[at]) == name) return slots[at].index;
    }
    if (count + 1 == not_plain / shard_count || name.size() >> length_bits != 0) {
      throw InputError{"the graph's texts pass the limits of 2^31 names and 16 MB for one name"};
    }
    slots[at] = {hash, count, bytes.size() << length_bits | name.size()};
    bytes.append(name);
    if (++count > slots.size() / 8 * 5) grow();
    return count - 1;
  }
};

struct NamePool::Shards : std::array<Shard, shard_count> {
  std::atomic<std::uint64_t> texts = 0;
  std::atomic<std::uint64_t> bytes = 0;
  std::atomic<unsigned> next_start = 0;
};

void NameColumn::defer(std::string_view text) {
  deferred_.push_back({XXH3_64bits(text.data(), text.size()), bytes_.size(),
                       static_cast<std::uint32_t>(text.size()),
                       static_cast<std::uint32_t>(handles_.size())});
  bytes_.append(text);
}

NamePool::NamePool() : shards_{std::make_unique<Shards>()} {}
NamePool::~NamePool() = default;

std::uint64_t NamePool::text_count() const { return shards_->texts; }
std::uint64_t NamePool::text_bytes() const { return shards_->bytes; }

void NamePool::resolve(NameColumn& column) {
  if (column.deferred_.empty()) return;
  std::array<std::size_t, shard_count + 1> starts{};
  for (const auto& item : column.deferred_) ++starts[shard_of(item.hash) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  auto& items = column.by_shard_;
  items.resize(column.deferred_.size());
  auto next = starts;
  for (const auto& item : column.deferred_) items[next[shard_of(item.hash)]++] = item;

  const auto look_up = [&](unsigned number) {
    constexpr std::size_t ahead = 12;
    Shard& shard = (*shards_)[number];
    const std::pair before{shard.count, shard.bytes.size()};
    const std::size_t last = starts[number + 1];
    for (std::size_t i = starts[number]; i < last; ++i) {
      if (i + 2 * ahead < last) {
        __builtin_prefetch(&shard.slots[shard.home(items[i + 2 * ahead].hash)]);
        __builtin_prefetch(shard.text(shard.slots[shard.home(items[i + ahead].hash)]).data());
      }
      const auto& item = items[i];
      const std::uint32_t index = shard.find_or_add(
          {column.bytes_.data() + item.offset, item.length}, static_cast<std::uint32_t>(item.hash));
      column.handles_[item.row] = not_plain | index << shard_bits | number;
    }
    shards_->texts += shard.count - before.first;
    shards_->bytes += shard.bytes.size() - before.second;
  };
  // Shards that another thread holds wait for a second pass.
  std::vector<unsigned> busy;
  const unsigned start = shards_->next_start++;
  for (unsigned i = 0; i < shard_count; ++i) {
    const unsigned number = (start + i) % shard_count;
    if (const std::unique_lock lock{(*shards_)[number].mutex, std::try_to_lock}) {
      look_up(number);
    } else {
      busy.push_back(number);
    }
  }
  for (const unsigned number : busy) {
    const std::lock_guard lock{(*shards_)[number].mutex};
    look_up(number);
  }
  column.deferred_.clear();
  column.bytes_.clear();
}

Names NamePool::finish(std::initializer_list<std::span<std::uint32_t>> columns) {
  const NumberSet numbers{columns};
  const auto rewrite = [&](const auto& rank_of) {
    for (const auto column : columns) {
      parallel_each(column.size(), [&](std::size_t i) {
        if (column[i] != absent) column[i] = rank_of(column[i]);
      });
    }
  };
  if (text_count() == 0) {
    const Names& names = numbers.names();
    if (!names.numbers.empty() || names.first != 0) {
      rewrite([&](std::uint32_t handle) { return numbers.rank(handle); });
    }
    return names;
  }

  // Every name as text: each shard's in the order of their indexes, then the numbers.
  std::array<std::uint32_t, shard_count + 1> starts{};
  for (unsigned i = 0; i < shard_count; ++i) starts[i + 1] = starts[i] + (*shards_)[i].count;
  Buffer<std::string_view> texts{std::size_t{starts.back()} + numbers.names().count};
  parallel_for(shard_count, [&](std::size_t number, unsigned /*thread*/) {
    Shard& shard = (*shards_)[number];
    for (const auto& slot : shard.slots) {
      if (slot.index != absent) texts[starts[number] + slot.index] = shard.text(slot);
    }
    shard.slots = {};
  });
  Buffer<Names::Digits> digits{numbers.names().count};
  parallel_each(digits.size(), [&](std::size_t i) {
    texts[starts.back() + i] = numbers.names().view(static_cast<std::uint32_t>(i), digits[i]);
  });

  const SortedTexts sorted = sort_texts(texts);
  shards_ = std::make_unique<Shards>();
  rewrite([&](std::uint32_t handle) {
    return sorted.ranks[handle < not_plain
                            ? starts.back() + numbers.rank(handle)
                            : starts[handle % shard_count] + ((handle - not_plain) >> shard_bits)];
  });
  return sorted.names;
}

}  // namespace blockgraph
