#include "blockgraph/io/byte_source.hpp"

#include <algorithm>
#include <clocale>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>
#include <zlib.h>

#include "blockgraph/io/companions.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

constexpr std::size_t packed_bytes = 1 << 18;
constexpr std::size_t most_named_members = 100;

[[noreturn]] void refuse_damaged(const std::string& name, const char* detail) {
  throw InputError{fmt::format("{} is truncated or damaged ({}). Fetch or compress it again.", name,
                               printable(detail != nullptr ? detail : "no detail"))};
}

class Gunzip {
 public:
  Gunzip(ByteSource packed, std::string name) : packed_{std::move(packed)}, name_{std::move(name)} {
    if (inflateInit2(&stream_, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc{};
  }
  Gunzip(const Gunzip&) = delete;
  Gunzip& operator=(const Gunzip&) = delete;
  ~Gunzip() { inflateEnd(&stream_); }

  std::size_t read(std::span<char> into) {
    const auto room = static_cast<uInt>(std::min<std::size_t>(into.size(), 1 << 30));
    stream_.next_out = reinterpret_cast<Bytef*>(into.data());
    stream_.avail_out = room;
    while (stream_.avail_out == room) {
      if (stream_.avail_in == 0) {
        stream_.next_in = reinterpret_cast<Bytef*>(buffer_.data());
        stream_.avail_in = static_cast<uInt>(packed_(buffer_));
        if (stream_.avail_in == 0 && between_members_) return 0;
      }
      const int status = inflate(&stream_, Z_NO_FLUSH);
      between_members_ = status == Z_STREAM_END;
      if (between_members_) {
        inflateReset(&stream_);
      } else if (status != Z_OK) {
        refuse_damaged(name_, status == Z_BUF_ERROR ? "it ends early" : stream_.msg);
      }
    }
    return room - stream_.avail_out;
  }

 private:
  ByteSource packed_;
  std::string name_;
  std::vector<char> buffer_ = std::vector<char>(packed_bytes);
  z_stream stream_{};
  bool between_members_ = false;
};

std::string name_of_member(const std::string& member) {
  return lowercase(std::filesystem::path{member}.filename().string());
}

/// What macOS puts beside each file.
bool is_resource_fork(const std::string& member) {
  const std::string name = name_of_member(member);
  return member.contains("__MACOSX") || name.starts_with("._") || name == ".ds_store";
}

/// What KONECT and Network Repository put beside the data.
bool accompanies_data(const std::string& member) {
  const std::string name = name_of_member(member);
  if (name.starts_with('.')) return true;
  return !has_data_extension(name) && (name.starts_with("readme") || name.starts_with("license") ||
                                       name.starts_with("meta.") || name.starts_with("ent."));
}

/// libarchive converts names to the thread's encoding, and in the C locale loses all but ASCII
/// ones.
class Utf8Names {
 public:
  Utf8Names() {
    static const auto utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    before_ = uselocale(utf8);
  }
  Utf8Names(const Utf8Names&) = delete;
  Utf8Names& operator=(const Utf8Names&) = delete;
  ~Utf8Names() { uselocale(before_); }

 private:
  locale_t before_;
};

class Archive {
 public:
  Archive(ByteSource packed, std::string name)
      : packed_{std::move(packed)}, name_{std::move(name)} {
    // By name: the catch-all choices mistake text for other formats, and run outside programs.
    for (const auto enable : {archive_read_support_filter_bzip2, archive_read_support_filter_xz,
                              archive_read_support_filter_zstd, archive_read_support_format_zip,
                              archive_read_support_format_tar, archive_read_support_format_raw,
                              archive_read_support_format_empty}) {
      enable(handle_.get());
    }
    // Or it would stop at tar's end mark, short of the compressor's checksum and of any second tar.
    check(archive_read_set_format_option(handle_.get(), "tar", "read_concatenated_archives", "1"));
    check(archive_read_open(handle_.get(), this, nullptr, supply, nullptr));
    member_ = next_member();
    if (is_bare() && archive_filter_code(handle_.get(), 0) == ARCHIVE_FILTER_NONE) {
      refuse_damaged(name_, "its header is incomplete");
    }
    if (member_ || is_bare()) return;
    if (passed_over_.empty()) throw InputError{name_ + " holds no data file. Name another file."};
    throw InputError{
        fmt::format("{} holds no data file, since {} is taken for a description. If it holds "
                    "edges, unpack it and name it.",
                    name_, quote(passed_over_[0]))};
  }

  std::string member() const { return is_bare() ? "" : member_.value_or(""); }
  const std::vector<std::string>& passed_over() const { return passed_over_; }

  std::size_t read(std::span<char> into) {
    if (!member_) return 0;
    const auto count = check(archive_read_data(handle_.get(), into.data(), into.size()));
    if (count > 0) return count;
    if (const auto second = next_member()) {
      throw InputError{
          fmt::format("{} holds more than one file: {} and {}. Unpack it, and name the "
                      "ones that hold edges.",
                      name_, quote(member()), quote(*second))};
    }
    // Where a bzip2 stream is followed by anything but another, libarchive reports a clean end.
    if (archive_filter_code(handle_.get(), 0) == ARCHIVE_FILTER_BZIP2 &&
        archive_format(handle_.get()) != ARCHIVE_FORMAT_ZIP &&
        archive_filter_bytes(handle_.get(), -1) != supplied_) {
      refuse_damaged(name_, "its last part is not bzip2");
    }
    member_.reset();
    return 0;
  }

 private:
  bool is_bare() const {
    const int format = archive_format(handle_.get());
    return format == ARCHIVE_FORMAT_RAW || format == ARCHIVE_FORMAT_EMPTY;
  }

  std::optional<std::string> next_member() {
    const Utf8Names names;
    for (archive_entry* entry = nullptr;;) {
      const int status = archive_read_next_header(handle_.get(), &entry);
      if (status == ARCHIVE_EOF) return std::nullopt;
      if (status != ARCHIVE_WARN) check(status);  // A warning here is about the name's encoding.
      const char* path = archive_entry_pathname(entry);
      std::string member = path != nullptr ? path : "data";
      if (archive_entry_filetype(entry) != AE_IFREG || is_resource_fork(member)) continue;
      if (!accompanies_data(member)) return member;
      if (passed_over_.size() < most_named_members) passed_over_.push_back(std::move(member));
    }
  }

  std::size_t check(la_ssize_t result) const {
    if (failure_) std::rethrow_exception(failure_);
    if (result < 0) refuse_damaged(name_, archive_error_string(handle_.get()));
    return static_cast<std::size_t>(result);
  }

  static la_ssize_t supply(archive* /*handle*/, void* context, const void** bytes) {
    auto& self = *static_cast<Archive*>(context);
    try {
      *bytes = self.buffer_.data();
      const auto count = static_cast<la_ssize_t>(self.packed_(self.buffer_));
      self.supplied_ += count;
      return count;
    } catch (...) {
      self.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  }

  ByteSource packed_;
  std::string name_;
  std::vector<char> buffer_ = std::vector<char>(packed_bytes);
  la_int64_t supplied_ = 0;
  std::exception_ptr failure_;
  std::unique_ptr<archive, int (*)(archive*)> handle_{archive_read_new(), archive_read_free};
  std::optional<std::string> member_;
  std::vector<std::string> passed_over_;
};

}  // namespace

ByteSource gunzip(ByteSource packed, const std::string& name) {
  return [stream = std::make_shared<Gunzip>(std::move(packed), name)](std::span<char> into) {
    return stream->read(into);
  };
}

Unpacked unpack(ByteSource packed, const std::string& name) {
  const auto archive = std::make_shared<Archive>(std::move(packed), name);
  return {[archive](std::span<char> into) { return archive->read(into); },
          archive->member(),
          {archive, &archive->passed_over()}};
}

}  // namespace blockgraph
