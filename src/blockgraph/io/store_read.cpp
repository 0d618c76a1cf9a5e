// Checksums catch damage. The bounds checks make sure that even a file whose checksums were forged
// cannot lead outside its arrays.
#include <atomic>
#include <fstream>
#include <mutex>
#include <unordered_map>

#include <fmt/core.h>

#include "blockgraph/graph/name_pool.hpp"
#include "blockgraph/io/store.hpp"
#include "blockgraph/io/store_format.hpp"
#include "blockgraph/support/bytes.hpp"
#include "blockgraph/support/mapped_file.hpp"
#include "blockgraph/support/parallel.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {

using namespace store_format;

namespace {

// A fuzzer cannot forge checksums, so its build passes them and leaves the bounds checks to work.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
constexpr bool trusts_checksums = false;
#else
constexpr bool trusts_checksums = true;
#endif

// The checks are loops over whole arrays, so wider vectors shorten the wait before a run.
#if defined(__x86_64__) && !defined(__clang__)
#define WITH_WIDE_VECTORS [[gnu::flatten, gnu::target_clones("arch=x86-64-v4", "avx2", "default")]]
#else
#define WITH_WIDE_VECTORS
#endif

template <class T>
bool all_below(std::span<const T> items, std::uint64_t bound) {
  using Number = std::make_unsigned_t<T>;
  const auto last = static_cast<Number>(bound - 1);
  Number beyond = 0;
  for (const T item : items) beyond |= static_cast<Number>(static_cast<Number>(item) > last);
  return items.empty() || (bound > 0 && beyond == 0);
}

/// Whether `offsets` climb from zero to `total`.
template <class T>
bool are_offsets(std::span<const T> offsets, std::uint64_t total) {
  T falls = 0;
  for (std::size_t i = 1; i < offsets.size(); ++i)
    falls |= static_cast<T>(offsets[i] < offsets[i - 1]);
  return !offsets.empty() && falls == 0 && offsets.front() == 0 && offsets.back() == total;
}

class Store final : public Integrity {
 public:
  Store(Array<char> file, std::string name) : file_{std::move(file)}, name_{std::move(name)} {
    check_header();
    const auto directory = Decoder{file_.last(sizeof(Extent))}.read<Extent>();
    require(lies_in_file(directory), "its end, so it may be cut short");
    const auto bytes = file_.subspan(directory.offset, directory.bytes);
    require(!trusts_checksums || checksum(bytes) == directory.checksum, "its directory");
    try {
      directory_ = Decoder{bytes};
      transfer(*this, stored_);
    } catch (const RunError&) {
      require(false, "its directory");
    }
    check_sizes();
    parallel_for(2, [&](std::size_t part, unsigned /*thread*/) {
      if (part == 0) return check_names(stored_.graph.ids, "its ids");
      require(intact(stored_.positions) && all_below<std::uint32_t>(stored_.positions, vertices()),
              "its index of vertices");
    });
  }

  const BlockGraph& graph() const { return stored_; }

  template <class... T>
  void value(T&... values) {
    (directory_.read(values), ...);
  }
  template <class... T>
  void array(Array<T>&... arrays) {
    (map(arrays), ...);
  }
  std::size_t count(std::size_t /*size*/) {
    const std::size_t count = directory_.read<std::uint32_t>();
    directory_.expect(count * sizeof(Extent));
    return count;
  }

  void check_table() const override {
    if (table_checked_) return;
    const Graph& graph = stored_.graph;
    require(intact(graph.sources) && intact(graph.targets) && intact(graph.weights) &&
                all_below<Id>(graph.sources, vertices()) &&
                all_below<Id>(graph.targets, vertices()),
            "its edges");
    table_checked_ = true;
  }

  void check_attribute(const Attribute& attribute) const override {
    const std::string what = "the attribute " + quote(attribute.name);
    check_names(attribute.values, what);
    require(intact(attribute.codes) && std::ranges::all_of(attribute.codes,
                                                           [&](std::uint32_t code) {
                                                             return code == absent ||
                                                                    code < attribute.values.count;
                                                           }),
            what);
  }

  void check_block(BlockIndex index, const Needs& needs) const override {
    const Block& block = stored_.blocks[index];
    const bool in = block.in.built() && (needs.in_edges || needs.simple);
    const auto once = [&](unsigned part, bool wanted, const auto& is_sound) {
      if (!wanted || (checked_[index] & part) != 0) return;
      if (!is_sound()) require(false, fmt::format("block {}", index));
      checked_[index] |= part;
    };
    once(1, true, [&] { return sound_vertices(block) && sound_arcs(block, block.out); });
    once(2, in, [&] { return sound_arcs(block, block.in); });
    once(4, needs.weights,
         [&] { return intact(block.out.weights) && intact(block.out.slot_weights); });
    once(8, needs.weights && in,
         [&] { return intact(block.in.weights) && intact(block.in.slot_weights); });
  }

 private:
  std::uint32_t vertices() const { return stored_.graph.vertex_count(); }

  void require(bool sound, std::string_view part) const {
    if (sound) return;
    throw InputError{
        fmt::format("the store {} is damaged in {}. Copy it again, or rebuild it with "
                    "`blockgraph partition`.",
                    name_, part)};
  }

  void check_header() const {
    const std::size_t compared = std::min(file_.size(), magic.size());
    if (file_.empty() ||
        !std::ranges::equal(file_.first(compared), std::span{magic}.first(compared))) {
      throw InputError{name_ +
                       " is not a blockgraph store, or is damaged at its start. Make one with "
                       "`blockgraph partition`."};
    }
    require(file_.size() >= sizeof(Header) + sizeof(Extent), "its end, so it may be cut short");
    const std::uint32_t version = Decoder{file_}.read<Header>().version;
    require(version > 0, "its header");
    if (version > store_version) {
      throw InputError{fmt::format(
          "the store {} has format version {}, which is newer than the version {} that this "
          "blockgraph reads. Upgrade blockgraph, or rebuild the store with `blockgraph partition`.",
          name_, version, store_version)};
    }
  }

  bool lies_in_file(const Extent& extent) const {
    return extent.offset % alignment == 0 && extent.offset <= file_.size() &&
           extent.bytes <= file_.size() - extent.offset;
  }

  template <class T>
  void map(Array<T>& items) {
    const auto extent = directory_.read<Extent>();
    require(lies_in_file(extent) && extent.bytes % sizeof(T) == 0, "its directory");
    const char* first = file_.data() + extent.offset;
    items = {{reinterpret_cast<const T*>(first), extent.bytes / sizeof(T)}, owner_};
    if (extent.bytes > 0) checksums_[first] = extent.checksum;
  }

  /// True too for an array that was built since, and so does not lie in the file.
  template <class T>
  bool intact(const Array<T>& items) const {
    const auto bytes = bytes_of<T>(items);
    const auto found = checksums_.find(bytes.data());
    return !trusts_checksums || found == checksums_.end() || found->second == checksum(bytes);
  }
  bool intact(const Weights& weights) const {
    return std::visit([&](const auto& all) { return intact(all); }, weights);
  }

  /// Everything that the directory alone can show.
  void check_sizes() {
    const Graph& graph = stored_.graph;
    const std::size_t rows = graph.sources.size();
    const auto has_rows = [](std::size_t count) {
      return [count](const Attribute& attribute) { return attribute.codes.size() == count; };
    };
    require(graph.direction <= Direction::undirected && graph.targets.size() == rows &&
                rows <= most_elements && graph.mirrors.value_or(0) <= rows &&
                weight_count(graph.weights) == (graph.weighted() ? rows : 0) &&
                std::ranges::all_of(graph.edge_attributes, has_rows(rows)) &&
                std::ranges::all_of(graph.vertex_attributes, has_rows(vertices())) &&
                stored_.positions.size() == vertices() && !stored_.blocks.empty() &&
                stored_.starts.size() == stored_.blocks.size() + 1 && intact(stored_.starts) &&
                are_offsets<std::uint32_t>(stored_.starts, vertices()) &&
                stored_.weight_summary.typical > 0,
            "its directory");
    for (std::size_t b = 0; b < stored_.blocks.size(); ++b) {
      const Block& block = stored_.blocks[b];
      require(block.index == b && block.owned == stored_.starts[b + 1] - stored_.starts[b] &&
                  block.boundary <= block.owned &&
                  block.ids.size() == block.owned + block.owners.size() &&
                  block.copy_offsets.size() == block.boundary + std::size_t{1} &&
                  fits(block, block.out) &&
                  (graph.directed() ? fits(block, block.in) : !block.in.built()),
              "its directory");
    }
    checked_ = std::vector<std::atomic<unsigned>>(stored_.blocks.size());
  }

  bool fits(const Block& block, const Adjacency& arcs) const {
    const Graph& graph = stored_.graph;
    const auto suits = [&](const Weights& weights, std::size_t count) {
      return weights.index() == graph.weights.index() &&
             weight_count(weights) == (graph.weighted() ? count : 0);
    };
    return arcs.offsets.size() == block.ids.size() + 1 &&
           suits(arcs.weights, arcs.targets.size()) &&
           arcs.slots.size() == std::size_t{arcs.width} * block.owned &&
           (arcs.width == 0 ||
            ((arcs.width == 4 || arcs.width == 8) && block.size() <= UINT16_MAX &&
             (suits(arcs.slot_weights, arcs.slots.size()) || !graph.weighted())));
  }

  void check_names(const Names& names, std::string_view what) const {
    const bool listed = names.offsets.empty()
                            ? names.numbers.empty() || names.numbers.size() == names.count
                            : names.offsets.size() == names.count + std::size_t{1} &&
                                  are_offsets<std::uint64_t>(names.offsets, names.bytes.size());
    require(listed && intact(names.numbers) && intact(names.offsets) && intact(names.bytes), what);
  }

  WITH_WIDE_VECTORS bool sound_vertices(const Block& block) const {
    if (!intact(block.ids) || !intact(block.owners) || !intact(block.copy_offsets) ||
        !intact(block.copies) || !all_below<Id>(block.ids, vertices()) ||
        !are_offsets<std::uint32_t>(block.copy_offsets, block.copies.size())) {
      return false;
    }
    const auto& blocks = stored_.blocks;
    std::uint32_t misplaced = 0;
    const std::uint32_t start = stored_.starts[block.index];
    for (Vertex v = 0; v < block.owned; ++v)
      misplaced |= stored_.positions[rank(block.ids[v])] ^ (start + v);
    return misplaced == 0 &&
           std::ranges::all_of(block.owners,
                               [&](Address owner) {
                                 return owner.block < blocks.size() && owner.block != block.index &&
                                        owner.vertex < blocks[owner.block].boundary;
                               }) &&
           std::ranges::all_of(block.copies, [&](Address copy) {
             return copy.block < blocks.size() && blocks[copy.block].is_ghost(copy.vertex) &&
                    copy.vertex < blocks[copy.block].size();
           });
  }

  WITH_WIDE_VECTORS bool sound_arcs(const Block& block, const Adjacency& arcs) const {
    return intact(arcs.offsets) && are_offsets<std::uint32_t>(arcs.offsets, arcs.targets.size()) &&
           arcs.offsets[block.owned] == arcs.targets.size() && intact(arcs.targets) &&
           all_below<Vertex>(arcs.targets, block.size()) && intact(arcs.slots) &&
           all_below<std::uint16_t>(arcs.slots, block.size());
  }

  Array<char> file_;
  std::shared_ptr<const void> owner_ = std::make_shared<Array<char>>(file_);
  std::string name_;
  Decoder directory_{{}};
  BlockGraph stored_;
  std::unordered_map<const char*, std::uint64_t> checksums_;
  mutable std::atomic<bool> table_checked_ = false;
  mutable std::vector<std::atomic<unsigned>>
      checked_;  ///< For each block, the parts that have passed.
};

}  // namespace

bool is_store(const std::filesystem::path& path) {
  if (same_letters(path.extension().string(), ".blocks")) return true;
  std::array<char, magic.size()> start{};
  std::error_code error;
  return std::filesystem::is_regular_file(path, error) &&
         std::ifstream{path}.read(start.data(), start.size()) && start == magic;
}

BlockGraph open_store(const std::filesystem::path& path) {
  const std::string name = printable(path.string());
  auto bytes = map_file(path);
  if (!bytes)
    throw InputError{fmt::format("cannot open {}: {}. Check the path.", name, system_message())};
  return open_store(std::move(*bytes), name);
}

BlockGraph open_store(Array<char> bytes, const std::string& name) {
  const auto store = std::make_shared<const Store>(std::move(bytes), name);
  BlockGraph graph = store->graph();
  graph.integrity = store;
  Origin& origin = graph.graph.origin;
  origin.detected.insert(origin.detected.begin(), fmt::format("store of format {}, made from {}",
                                                              store_version, origin.name));
  origin.name = name;
  return graph;
}

void check_whole_store(const BlockGraph& graph) {
  if (!graph.integrity) return;
  graph.integrity->check_table();
  for (const auto* attributes : {&graph.graph.edge_attributes, &graph.graph.vertex_attributes}) {
    for (const Attribute& attribute : *attributes) graph.integrity->check_attribute(attribute);
  }
  parallel_for(graph.blocks.size(), [&](std::size_t block, unsigned /*thread*/) {
    graph.integrity->check_block(static_cast<BlockIndex>(block),
                                 {.weights = true, .in_edges = true});
  });
}

}  // namespace blockgraph
