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
    std::uint32_t record;  ///< Where it starts in `records`; zero in a free slot.
  };

  std::mutex mutex;
  Buffer<Slot> slots{16, {}};
  Buffer<std::uint32_t> records{1, 0};  ///< Each is an index, a length and the padded text.
  std::uint32_t count = 0;

  std::size_t home(std::uint64_t hash) const { return hash & (slots.size() - 1); }
  static std::size_t record_words(std::size_t length) { return 2 + (length + 3) / 4; }

  std::string_view text(std::size_t record) const {
    return {reinterpret_cast<const char*>(&records[record + 2]), records[record + 1]};
  }

  void grow() {
    Buffer<Slot> old{slots.size() * 2, {}};
    old.swap(slots);
    for (const Slot& slot : old) {
      if (slot.record == 0) continue;
      std::size_t at = home(slot.hash);
      while (slots[at].record != 0) at = home(at + 1);
      slots[at] = slot;
    }
  }

  std::uint32_t find_or_add(std::string_view name, std::uint32_t hash) {
    std::size_t at = home(hash);
    for (; slots[at].record != 0; at = home(at + 1)) {
      if (slots[at].hash == hash && text(slots[at].record) == name)
        return records[slots[at].record];
    }
    if (count + 1 == not_plain / shard_count || records.size() > UINT32_MAX) {
      throw InputError{"the graph's texts pass the limit of 2^31 names, or of 128 GB in all"};
    }
    slots[at] = {hash, static_cast<std::uint32_t>(records.size())};
    std::uint32_t* record = records.extend(record_words(name.size()));
    record[0] = count;
    record[1] = static_cast<std::uint32_t>(name.size());
    std::memcpy(record + 2, name.data(), name.size());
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
    constexpr std::size_t ahead = 24;
    Shard& shard = (*shards_)[number];
    const std::pair before{shard.count, shard.records.size()};
    const std::size_t last = starts[number + 1];
    for (std::size_t i = starts[number]; i < last; ++i) {
      if (i + 2 * ahead < last) {
        __builtin_prefetch(&shard.slots[shard.home(items[i + 2 * ahead].hash)]);
        // An occupant of another hash would only waste the fetch.
        const auto hash = static_cast<std::uint32_t>(items[i + ahead].hash);
        const auto slot = shard.slots[shard.home(hash)];
        const auto next = shard.slots[shard.home(hash + 1)];
        __builtin_prefetch(shard.records.data() + std::max(slot.record * (slot.hash == hash),
                                                           next.record * (next.hash == hash)));
      }
      const auto& item = items[i];
      const std::uint32_t index = shard.find_or_add(
          {column.bytes_.data() + item.offset, item.length}, static_cast<std::uint32_t>(item.hash));
      column.handles_[item.row] = not_plain | index << shard_bits | number;
    }
    shards_->texts += shard.count - before.first;
    shards_->bytes += 4 * (shard.records.size() - before.second);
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
    shard.slots = {};
    for (std::size_t record = 1, i = starts[number]; record < shard.records.size(); ++i) {
      texts[i] = shard.text(record);
      record += Shard::record_words(texts[i].size());
    }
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
