#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "blockgraph/support/buffer.hpp"
#include "blockgraph/support/descriptor.hpp"
#include "blockgraph/support/leftovers.hpp"

namespace blockgraph {

/// A file that appears whole or not at all: it is written under another name, and renamed by
/// `commit`. `-` is standard output; pipes and devices are written directly.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);

  void write(std::span<const char> bytes);

  /// Writes the whole of a file that is unlikely to be read, past the page cache where the file
  /// system allows: filling the cache costs ten times the processor time.
  void write_uncached(std::span<const char> head, std::span<const char> body);

  /// Writes `count` rows in order, after `format(row, out)` has appended each, on all cores.
  void write_rows(std::size_t count, const std::function<void(std::size_t, Buffer<char>&)>& format);

  /// Gives the draft its full length, and a name by which other processes can write parts of it.
  /// Returns the tag for `draft_path`, or zero for a stream.
  std::uint64_t open_to_others(std::uint64_t length);

  std::uint64_t size() const { return size_; }

  /// `durable` also waits for the disk, for files that cannot simply be computed again.
  void commit(bool durable = false);

 private:
  void link_draft();
  void name_draft(const std::function<bool()>& create);
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::uint64_t tag_ = 0;
  std::filesystem::path draft_;
  Descriptor file_;
  std::optional<Leftover> removal_;
  std::uint64_t size_ = 0;
};

std::filesystem::path draft_path(const std::filesystem::path& path, std::uint64_t tag);

}  // namespace blockgraph
