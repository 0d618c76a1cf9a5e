#include "blockgraph/io/store_file.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include "blockgraph/io/store.hpp"

namespace blockgraph::store_format {
namespace {

// A fuzzer cannot forge checksums, so its build passes them and leaves the bounds checks to work.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
constexpr bool trusts_checksums = false;
#else
constexpr bool trusts_checksums = true;
#endif

}  // namespace

std::uint64_t stated_length(std::span<const char> file) {
  return file.size() < sizeof(Header) ? 0 : Decoder{file}.read<Header>().length;
}

StoreFile::StoreFile(Array<char> file, std::string name, bool is_mapped)
    : file_{std::move(file)}, name_{std::move(name)}, is_mapped_{is_mapped} {
  check_header();
  if (const std::uint64_t length = stated_length(file_); length != 0) {
    require(length >= sizeof(Header) + sizeof(Extent) && length <= file_.size(),
            "its end, so it may be cut short");
    file_ = file_.slice(0, length);
  }
  const auto directory = Decoder{file_.last(sizeof(Extent))}.read<Extent>();
  require(lies_in_file(directory), "its end, so it may be cut short");
  const auto bytes = file_.subspan(directory.offset, directory.bytes);
  require(!trusts_checksums || checksum(bytes) == directory.checksum, "its directory");
  directory_ = Decoder{bytes};
}

void StoreFile::check_header() {
  const std::size_t compared = std::min(file_.size(), magic.size());
  if (file_.empty() ||
      !std::ranges::equal(file_.first(compared), std::span{magic}.first(compared))) {
    throw InputError{name_ +
                     " is not a blockgraph store, or is damaged at its start. Make one with "
                     "`blockgraph partition`."};
  }
  require(file_.size() >= sizeof(Header) + sizeof(Extent), "its end, so it may be cut short");
  require(version() > 0, "its header");
  if (version() > store_version) {
    throw InputError{fmt::format(
        "the store {} has format version {}, which is newer than the version {} that this "
        "blockgraph reads. Upgrade blockgraph, or rebuild the store with `blockgraph partition`.",
        name_, version(), store_version)};
  }
}

void StoreFile::require(bool sound, std::string_view part) const {
  if (sound) return;
  throw InputError{
      fmt::format("the store {} is damaged in {}. Copy it again, or rebuild it with "
                  "`blockgraph partition`.",
                  name_, part)};
}

bool StoreFile::lies_in_file(const Extent& extent) const {
  return extent.offset % alignment == 0 && extent.offset <= file_.size() &&
         extent.bytes <= file_.size() - extent.offset;
}

std::size_t StoreFile::count(std::size_t /*size*/) {
  const std::size_t count = directory_.read<std::uint32_t>();
  directory_.expect(count * sizeof(Extent));
  return count;
}

std::span<const char> StoreFile::next_array(std::size_t item_size) {
  const auto extent = directory_.read<Extent>();
  require(lies_in_file(extent) && extent.bytes % item_size == 0, "its directory");
  const auto bytes = file_.subspan(extent.offset, extent.bytes);
  if (!bytes.empty()) extents_[bytes.data()] = extent;
  return bytes;
}

std::optional<std::uint64_t> StoreFile::recorded_checksum(std::span<const char> bytes) const {
  const auto found = extents_.find(bytes.data());
  if (found == extents_.end() || found->second.bytes != bytes.size()) return std::nullopt;
  return found->second.checksum;
}

void StoreFile::release() const {
  unreleased_ = 0;
  if (is_mapped_) madvise(const_cast<char*>(file_.data()), file_.size(), MADV_DONTNEED);
}

bool StoreFile::matches_checksum(
    std::span<const char> bytes,
    const std::function<bool(std::size_t, std::size_t)>& is_sound) const {
  const auto found = extents_.find(bytes.data());
  if (found == extents_.end()) return is_sound(0, bytes.size());
  // A share of the file, since each release makes the next block's check map the index again.
  const std::size_t stride = std::max(4 * slice_bytes, file_.size() / 64);
  bool sound = true;
  const std::uint64_t sum = checksum(bytes, [&](std::span<const char> slice) {
    const auto first = static_cast<std::size_t>(slice.data() - bytes.data());
    sound = sound && is_sound(first, first + slice.size());
    unreleased_ += slice.size();
    if (unreleased_ >= stride) release();
  });
  return sound && (!trusts_checksums || found->second.checksum == sum);
}

}  // namespace blockgraph::store_format
