#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "blockgraph/io/output_file.hpp"
#include "blockgraph/io/store.hpp"
#include "blockgraph/io/store_format.hpp"
#include "blockgraph/support/bytes.hpp"
#include "blockgraph/support/progress.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {

using namespace store_format;

namespace {

/// Lists arrays in a directory, and gives each its place in the file.
class Layout {
 public:
  /// Arrays that lie in the `kept` bytes at the file's start stay where they are.
  Layout(const StoreParts& parts, std::span<const char> kept)
      : parts_{parts}, kept_{kept}, end_{std::max(kept.size(), sizeof(Header))} {
    restore_origin(parts_.base.graph.origin);
    transfer(*this, parts_.base);
    transfer(*this, parts_.changes);
    transfer_tiles(*this, parts_.base);
    encode(trailer_, place(directory_));
    pieces_.push_back({std::exchange(end_, end_ + trailer_.size()), trailer_});
  }

  template <class... T>
  void value(const T&... values) {
    (encode(directory_, values), ...);
  }
  template <class... T>
  void array(const Array<T>&... arrays) {
    (encode(directory_, place(bytes_of<T>(arrays))), ...);
  }
  std::size_t count(std::size_t size) {
    value(static_cast<std::uint32_t>(size));
    return size;
  }

  std::uint64_t length() const { return end_; }
  std::uint64_t used() const { return used_; }

  /// Gives `write` all the bytes that follow the kept ones.
  void write(const std::function<void(std::span<const char>)>& write) const {
    // Whole, aligned writes let the kernel cache the file in large pages, which map much faster.
    constexpr std::size_t write_bytes = std::size_t{4} << 20;
    Bytes pending;
    if (kept_.empty()) encode(pending, Header{magic, store_version, 0});
    std::uint64_t written = kept_.size();
    for (auto [offset, rest] : pieces_) {
      pending.resize(offset - written, 0);
      while (!rest.empty()) {
        const auto part = rest.first(std::min(rest.size(), write_bytes - pending.size()));
        pending.append(part);
        rest = rest.subspan(part.size());
        if (pending.size() < write_bytes) continue;
        write(pending);
        progress().done = written += pending.size();
        pending.clear();
      }
    }
    write(pending);
  }

 private:
  static std::uint64_t aligned(std::uint64_t bytes) {
    return (bytes + alignment - 1) / alignment * alignment;
  }

  /// An array from a store keeps its checksum, so that copying cannot make damage look sound.
  Extent place(std::span<const char> bytes) {
    if (bytes.empty()) return {};
    used_ += aligned(bytes.size());
    const auto& integrity = parts_.base.integrity;
    const auto recorded = integrity ? integrity->recorded_checksum(bytes) : std::nullopt;
    if (recorded && !kept_.empty())
      return {static_cast<std::uint64_t>(bytes.data() - kept_.data()), bytes.size(), *recorded};
    const std::uint64_t offset = aligned(end_);
    pieces_.emplace_back(offset, bytes);
    end_ = offset + bytes.size();
    return {offset, bytes.size(), recorded ? *recorded : checksum(bytes)};
  }

  StoreParts parts_;
  std::span<const char> kept_;
  std::uint64_t end_;
  std::uint64_t used_ = 0;
  Bytes directory_;
  Bytes trailer_;
  std::vector<std::pair<std::uint64_t, std::span<const char>>> pieces_;
};

void write_afresh(const StoreParts& parts, const FileLock& lock) {
  const Layout layout{parts, {}};
  const ProgressPhase phase{"writing", layout.length(), "byte"};
  OutputFile file{lock.path()};
  layout.write([&](std::span<const char> bytes) { file.write(bytes); });
  file.commit(true);
}

/// The header's length is eight bytes in one sector, so it changes whole or not at all. It marks
/// the old end before anything is added, and the new one once everything is on the disk.
void append(const Layout& layout, std::uint64_t old_length, const FileLock& lock) {
  const Descriptor file{open(lock.path().c_str(), O_WRONLY | O_DSYNC | O_CLOEXEC)};
  const auto require = [&](bool done) {
    if (!done)
      throw RunError{
          fmt::format("cannot write {}: {}.", printable(lock.path().string()), system_message())};
  };
  const auto set_length = [&](std::uint64_t length) {
    require(pwrite(file.number(), &length, sizeof length, offsetof(Header, length)) ==
            sizeof length);
  };
  require(static_cast<bool>(file));
  set_length(old_length);
  const auto end = static_cast<off_t>(old_length);
  require(ftruncate(file.number(), end) == 0 && lseek(file.number(), end, SEEK_SET) == end);
  layout.write([&](std::span<const char> bytes) { require(file.write_all(bytes)); });
  set_length(layout.length());
}

}  // namespace

void write_store(BlockGraph& graph, const FileLock& lock) {
  check_whole_store(graph);
  provide_for_store(graph);
  write_afresh({graph}, lock);
}

void write_store(BlockGraph& graph, const std::filesystem::path& path) {
  write_store(graph, FileLock{path});
}

void amend_store(const StoreParts& parts, const FileLock& lock) {
  constexpr std::uint64_t trifle = 1 << 16;
  const Layout layout{parts, parts.file};
  if (Decoder{parts.file}.read<Header>().version != store_version ||
      layout.length() > layout.used() + layout.used() / 4 + trifle) {
    return write_afresh(parts, lock);
  }
  append(layout, parts.file.size(), lock);
}

void add_extra(const std::filesystem::path& path, std::uint64_t computed_from,
               const std::string& name, Array<char> bytes) {
  const FileLock lock{path};
  if (fingerprint(open_store(path)) != computed_from) {
    throw InputError{fmt::format(
        "the store {} has changed since {} was computed from it. Run the command again.",
        printable(path.string()), quote(name))};
  }
  StoreParts parts = open_store_parts(path);
  parts.base.extras[name] = std::move(bytes);
  amend_store(parts, lock);
}

}  // namespace blockgraph
