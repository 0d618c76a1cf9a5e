#include <xxhash.h>
#ifdef BLOCKGRAPH_XXH_DISPATCH
#include <xxh_x86dispatch.h>  // Picks vector instructions at run time.
#endif

#include "blockgraph/io/output_file.hpp"
#include "blockgraph/io/store.hpp"
#include "blockgraph/io/store_format.hpp"
#include "blockgraph/support/bytes.hpp"
#include "blockgraph/support/progress.hpp"

namespace blockgraph {

using namespace store_format;

std::uint64_t store_format::checksum(std::span<const char> bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

namespace {

class StoreWriter {
 public:
  explicit StoreWriter(const std::filesystem::path& path) : file_{path} {
    encode(pending_, Header{magic, store_version});
  }

  template <class... T>
  void value(const T&... values) {
    (encode(directory_, values), ...);
  }
  template <class... T>
  void array(const Array<T>&... arrays) {
    (encode(directory_, append(bytes_of<T>(arrays))), ...);
  }
  std::size_t count(std::size_t size) {
    value(static_cast<std::uint32_t>(size));
    return size;
  }

  void commit() {
    const Extent directory = append(directory_);
    encode(pending_, directory);
    file_.write(pending_);
    file_.commit(true);
  }

 private:
  Extent append(std::span<const char> bytes) {
    constexpr std::size_t write_bytes = std::size_t{4} << 20;
    if (bytes.empty()) return {};
    const std::uint64_t end = file_.size() + pending_.size();
    const std::uint64_t offset = (end + alignment - 1) / alignment * alignment;
    pending_.resize(pending_.size() + offset - end, 0);
    // Whole, aligned writes let the kernel cache the file in large pages, which map much faster.
    for (auto rest = bytes; !rest.empty();) {
      const auto part = rest.first(std::min(rest.size(), write_bytes - pending_.size()));
      pending_.append(part);
      rest = rest.subspan(part.size());
      if (pending_.size() < write_bytes) continue;
      file_.write(pending_);
      pending_.clear();
      progress().done = file_.size();
    }
    return {offset, bytes.size(), checksum(bytes)};
  }

  OutputFile file_;
  Bytes pending_;
  Bytes directory_;
};

}  // namespace

void write_store(BlockGraph& graph, const std::filesystem::path& path) {
  check_whole_store(graph);
  provide(graph, {.weights = graph.graph.weighted(), .in_edges = true});
  const ProgressPhase phase{"writing", 0, "byte"};
  StoreWriter writer{path};
  transfer(writer, graph);
  writer.commit();
}

}  // namespace blockgraph
