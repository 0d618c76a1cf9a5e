// Turns texts into ranks. While a file is read each text gets a 32-bit handle: a plain number is
// its own handle and costs nothing, and any other text is looked up in a table that all reading
// threads share. When the last has been seen, handles become ranks in the sorted set.
#pragma once

#include <initializer_list>
#include <memory>
#include <string_view>
#include <vector>

#include "blockgraph/graph/names.hpp"
#include "blockgraph/support/numbers.hpp"

namespace blockgraph {

/// The handle, and later the rank, of a value that is not there.
inline constexpr std::uint32_t absent = UINT32_MAX;

/// One thread's texts on their way to a pool.
class NameColumn {
 public:
  void push(std::string_view text) {
    const std::uint32_t number = plain_number(text);
    if (number == not_plain) defer(text);
    handles_.push_back(number);
  }
  void push_plain(std::uint32_t number) { handles_.push_back(number); }
  void pad(std::size_t size) { handles_.resize(size, absent); }
  std::size_t size() const { return handles_.size(); }
  void clear() { handles_.clear(); }

  /// Complete once `NamePool::resolve` has seen the column.
  std::span<std::uint32_t> handles() { return handles_; }

 private:
  friend class NamePool;
  struct Deferred {
    std::uint64_t hash;
    std::uint64_t offset;
    std::uint32_t length;
    std::uint32_t row;
  };
  void defer(std::string_view text);

  Buffer<std::uint32_t> handles_;
  Buffer<Deferred> deferred_;
  Buffer<Deferred> by_shard_;
  Buffer<char> bytes_;
};

class NamePool {
 public:
  NamePool();
  NamePool(const NamePool&) = delete;
  NamePool& operator=(const NamePool&) = delete;
  ~NamePool();

  /// Gives the column's texts their handles. Threads may call this at once.
  void resolve(NameColumn& column);

  /// The distinct texts so far, plain numbers apart, and their bytes.
  std::uint64_t text_count() const;
  std::uint64_t text_bytes() const;

  /// Sorts every name, rewrites the handles in `columns` as ranks, and empties the pool.
  Names finish(std::initializer_list<std::span<std::uint32_t>> columns);

 private:
  struct Shard;
  struct Shards;
  std::unique_ptr<Shards> shards_;
};

}  // namespace blockgraph
