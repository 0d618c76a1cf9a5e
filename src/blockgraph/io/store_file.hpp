// A store's bytes: its header, its directory as an archive to read, and its checksums.
#pragma once

#include <atomic>
#include <unordered_map>

#include "blockgraph/io/store_format.hpp"
#include "blockgraph/support/bytes.hpp"

namespace blockgraph::store_format {

class StoreFile {
 public:
  /// Checks the header and the directory's checksum.
  StoreFile(Array<char> file, std::string name, bool is_mapped);

  const Array<char>& bytes() const { return file_; }
  std::uint32_t version() const { return Decoder{file_}.read<Header>().version; }
  const std::string& name() const { return name_; }

  template <class... T>
  void value(T&... values) {
    (directory_.read(values), ...);
  }
  template <class... T>
  void array(Array<T>&... arrays) {
    (map(arrays), ...);
  }
  std::size_t count(std::size_t size);

  /// Throws an `InputError` that names the damaged part, unless it is sound.
  void require(bool sound, std::string_view part) const;

  std::optional<std::uint64_t> recorded_checksum(std::span<const char> bytes) const;

  /// Gives back the memory that the file's pages take.
  void release() const;

  /// True too for an array that was built since, and so does not lie in the file. `is_sound` must
  /// also hold of each slice of it, by first and last index, while that is in the cache.
  /// Pages are given back as checks go on, so that checking holds little of the file at a time.
  template <class T, class IsSound>
  bool intact(const Array<T>& items, const IsSound& is_sound) const {
    return matches_checksum(bytes_of<T>(items), [&](std::size_t first, std::size_t last) {
      return is_sound(first / sizeof(T), last / sizeof(T));
    });
  }
  template <class T>
  bool intact(const Array<T>& items) const {
    return intact(items, [](auto... /*slice*/) { return true; });
  }
  bool intact(const Weights& weights) const {
    return std::visit([&](const auto& all) { return intact(all); }, weights);
  }

 private:
  void check_header();
  bool lies_in_file(const Extent& extent) const;
  bool matches_checksum(std::span<const char> bytes,
                        const std::function<bool(std::size_t, std::size_t)>& is_sound) const;
  std::span<const char> next_array(std::size_t item_size);

  template <class T>
  void map(Array<T>& items) {
    const auto bytes = next_array(sizeof(T));
    items = {{reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)}, owner_};
  }

  Array<char> file_;
  std::shared_ptr<const void> owner_ = std::make_shared<Array<char>>(file_);
  std::string name_;
  bool is_mapped_;                                   ///< Releasing any other memory would erase it.
  mutable std::atomic<std::size_t> unreleased_ = 0;  ///< Bytes that checks have read.

  Decoder directory_{{}};
  std::unordered_map<const char*, Extent> extents_;
};

/// Zero if the bytes have no header, or one that leaves the length open.
std::uint64_t stated_length(std::span<const char> file);

}  // namespace blockgraph::store_format
