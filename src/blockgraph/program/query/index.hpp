#pragma once

#include <optional>
#include <string>
#include <vector>

#include "blockgraph/support/bytes.hpp"

namespace blockgraph {

/// What a stored index must match to be used again.
struct IndexKey {
  std::string name;       ///< A store keeps one index of each name.
  std::uint32_t version;  ///< Raise it whenever the parts or their meaning change.
  std::string settings;   ///< Whatever else, besides the graph, the index depends on.
};

/// Flat arrays of plain data, known by their order, which can lie in a store as they are.
class Index {
 public:
  template <class T>
  void add(Buffer<T> items) {
    const auto owner = std::make_shared<const Buffer<T>>(std::move(items));
    parts_.emplace_back(
        std::span{reinterpret_cast<const char*>(owner->data()), owner->size() * sizeof(T)}, owner);
  }
  template <class T>
  void add(const std::vector<T>& items) {
    Buffer<T> copy;
    copy.append(items);
    add(std::move(copy));
  }
  void append(const Index& more) { parts_.append_range(more.parts_); }

  Index slice(std::size_t first, std::size_t count) const {
    Index some;
    for (std::size_t i = first; i < first + count; ++i) some.parts_.push_back(parts_.at(i));
    return some;
  }

  std::size_t size() const { return parts_.size(); }
  std::uint64_t bytes() const;

  /// Valid as long as any copy of this index is.
  template <class T>
  std::span<const T> part(std::size_t number) const {
    require(number < parts_.size() && parts_[number].size() % sizeof(T) == 0);
    return {reinterpret_cast<const T*>(parts_[number].data()), parts_[number].size() / sizeof(T)};
  }

  /// Throws an `InputError` about a damaged index, unless it is sound.
  static void require(bool sound);

  /// Appends the key, the parts' sizes, and each part at a multiple of 64 bytes from the key.
  void pack(const IndexKey& key, Bytes& out) const;
  /// None if it was packed with another key. The parts stay where they lie.
  static std::optional<Index> unpack(const IndexKey& key, const Array<char>& bytes);

 private:
  std::vector<Array<char>> parts_;
};

}  // namespace blockgraph
