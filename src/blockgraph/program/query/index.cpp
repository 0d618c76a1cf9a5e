#include "blockgraph/program/query/index.hpp"

namespace blockgraph {
namespace {

constexpr std::size_t alignment = 64;

std::size_t aligned(std::size_t offset) { return (offset + alignment - 1) / alignment * alignment; }

}  // namespace

std::uint64_t Index::bytes() const {
  std::uint64_t sum = 0;
  for (const auto& part : parts_) sum += part.size();
  return sum;
}

void Index::require(bool sound) {
  if (sound) return;
  throw InputError{
      "an index in the store does not fit its graph. Make the store again with `blockgraph "
      "partition`."};
}

void Index::pack(const IndexKey& key, Bytes& out) const {
  const std::size_t start = out.size();
  std::vector<std::uint64_t> sizes;
  for (const auto& part : parts_) sizes.push_back(part.size());
  encode(out, key);
  encode(out, sizes);
  out.reserve(out.size() + bytes() + alignment * parts_.size());
  for (const auto& part : parts_) {
    out.resize(start + aligned(out.size() - start), 0);
    out.append(part);
  }
}

std::optional<Index> Index::unpack(const IndexKey& key, const Array<char>& bytes) {
  Bytes head;
  encode(head, key);
  if (bytes.size() < head.size() || !std::ranges::equal(bytes.first(head.size()), head)) {
    return std::nullopt;
  }
  Decoder in{bytes.subspan(head.size())};
  const auto sizes = in.read<std::vector<std::uint64_t>>();
  std::size_t offset = static_cast<std::size_t>(in.take(0).data() - bytes.data());
  Index index;
  for (const std::uint64_t size : sizes) {
    offset = aligned(offset);
    require(offset <= bytes.size() && size <= bytes.size() - offset);
    index.parts_.push_back(bytes.slice(offset, size));
    offset += size;
  }
  return index;
}

}  // namespace blockgraph
