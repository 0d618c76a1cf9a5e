// Checksums catch damage. The bounds checks make sure that even a file whose checksums were forged
// cannot lead outside its arrays.
#include <atomic>
#include <fstream>
#include <mutex>

#include <fmt/core.h>

#include "blockgraph/graph/name_pool.hpp"
#include "blockgraph/graph/tiles.hpp"
#include "blockgraph/io/store.hpp"
#include "blockgraph/io/store_file.hpp"
#include "blockgraph/support/mapped_file.hpp"
#include "blockgraph/support/parallel.hpp"
#include "blockgraph/support/wide_vectors.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {

using namespace store_format;

namespace {

template <class T>
WITH_WIDE_VECTORS bool all_below(std::span<const T> items, std::uint64_t bound) {
  using Number = std::make_unsigned_t<T>;
  const auto last = static_cast<Number>(bound - 1);
  Number beyond = 0;
  for (const T item : items) beyond |= static_cast<Number>(static_cast<Number>(item) > last);
  return items.empty() || (bound > 0 && beyond == 0);
}

template <class T>
WITH_WIDE_VECTORS bool never_fall(std::span<const T> items) {
  T falls = 0;
  for (std::size_t i = 1; i < items.size(); ++i) falls |= static_cast<T>(items[i] < items[i - 1]);
  return falls == 0;
}

bool are_ascending_below(std::span<const std::uint32_t> items, std::uint64_t bound) {
  return all_below(items, bound) &&
         std::ranges::adjacent_find(items, std::greater_equal{}) == items.end();
}

bool has_sound_sizes(const Graph& graph) {
  const std::size_t rows = graph.sources.size();
  const auto has_rows = [](std::size_t count) {
    return [count](const Attribute& attribute) { return attribute.codes.size() == count; };
  };
  return graph.direction <= Direction::undirected && graph.targets.size() == rows &&
         rows <= most_elements && graph.mirrors.value_or(0) <= rows &&
         weight_count(graph.weights) == (graph.weighted() ? rows : 0) &&
         std::ranges::all_of(graph.edge_attributes, has_rows(rows)) &&
         std::ranges::all_of(graph.vertex_attributes, has_rows(graph.vertex_count()));
}

class Store final : public Integrity, public StoreFile {
 public:
  Store(Array<char> file, std::string name, bool is_mapped)
      : StoreFile{std::move(file), std::move(name), is_mapped} {
    try {
      transfer<StoreFile>(*this, stored_);
      transfer<StoreFile>(*this, changes_);
      if (version() >= 2) transfer_tiles<StoreFile>(*this, stored_);
    } catch (const RunError&) {
      require(false, "its directory");
    }
    check_sizes();
    parallel_for(2, [&](std::size_t part, unsigned /*thread*/) {
      if (part == 0) return check_names(stored_.graph.ids, "its ids");
      require(intact_below(stored_.positions, vertices()), "its index of vertices");
    });
    if (!changes_.empty()) check_changes();
  }

  const BlockGraph& graph() const { return stored_; }
  const Changes& changes() const { return changes_; }

  void check_table() const override {
    if (table_checked_) return;
    require(
        sound_edges(stored_.graph) && intact_below(stored_.block_of_edge, stored_.blocks.size()),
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
    const bool in = block.in.built() &&
                    (needs.in_edges || needs.simple || (needs.pulls && stored_.small_world));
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
    once(16, needs.sums,
         [&] { return sound_tiles(block, block.out) && sound_tiles(block, block.in); });
  }

  void check_extra(const std::string& name) const override {
    const auto found = stored_.extras.find(name);
    require(found == stored_.extras.end() || intact(found->second), "its section " + quote(name));
  }

  void release_pages() const override { release(); }

  std::optional<std::uint64_t> recorded_checksum(std::span<const char> bytes) const override {
    return StoreFile::recorded_checksum(bytes);
  }

 private:
  std::uint32_t vertices() const { return stored_.graph.vertex_count(); }

  template <class T>
  bool intact_below(const Array<T>& items, std::uint64_t bound) const {
    return intact(items, [&](std::size_t first, std::size_t last) {
      return all_below(items.subspan(first, last - first), bound);
    });
  }

  /// They climb from zero to `total`.
  template <class T>
  bool intact_offsets(const Array<T>& offsets, std::uint64_t total) const {
    return !offsets.empty() && offsets.front() == 0 && offsets.back() == total &&
           intact(offsets, [&](std::size_t first, std::size_t last) {
             return never_fall(offsets.first(last).subspan(first - (first > 0 ? 1 : 0)));
           });
  }

  /// Everything that the directory alone can show.
  void check_sizes() {
    const Graph& graph = stored_.graph;
    require(has_sound_sizes(graph) && (!stored_.vertex_cut || graph.directed() || graph.mirrors) &&
                stored_.positions.size() == vertices() && !stored_.blocks.empty() &&
                stored_.starts.size() == stored_.blocks.size() + 1 &&
                intact_offsets(stored_.starts, vertices()) && stored_.weight_summary.typical > 0 &&
                stored_.block_of_edge.size() == (stored_.vertex_cut ? graph.edge_count() : 0),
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

  bool sound_edges(const Graph& graph) const {
    return intact_below(graph.sources, graph.vertex_count()) &&
           intact_below(graph.targets, graph.vertex_count()) && intact(graph.weights);
  }

  void check_changes() const {
    const Graph& base = stored_.graph;
    const auto& [rows, vertices, added, block_of, block_of_edge] = changes_;
    check_names(added.ids, "its updates");
    require(has_sound_sizes(added) && sound_edges(added) && added.direction == base.direction &&
                added.mirrors.has_value() == base.mirrors.has_value() && intact(rows) &&
                are_ascending_below(rows, base.sources.size()) && intact(vertices) &&
                are_ascending_below(vertices, base.vertex_count()) &&
                block_of.size() == added.vertex_count() &&
                block_of_edge.size() == (stored_.vertex_cut ? added.edge_count() : 0),
            "its updates");
    for (const auto& blocks : {block_of, block_of_edge})
      require(intact_below(blocks, stored_.blocks.size()), "its updates");
    for (const auto* attributes : {&added.edge_attributes, &added.vertex_attributes}) {
      for (const Attribute& attribute : *attributes) check_attribute(attribute);
    }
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
           (arcs.leads.empty() || arcs.leads.size() == block.owned) &&
           arcs.whole_degrees.size() == (block.vertex_cut ? block.owned : 0) &&
           (arcs.width == 0 ||
            ((arcs.width == 4 || arcs.width == 8) && block.size() <= UINT16_MAX &&
             !block.vertex_cut &&
             (suits(arcs.slot_weights, arcs.slots.size()) || !graph.weighted())));
  }

  void check_names(const Names& names, std::string_view what) const {
    const bool listed = names.offsets.empty()
                            ? names.numbers.empty() || names.numbers.size() == names.count
                            : names.offsets.size() == names.count + std::size_t{1} &&
                                  intact_offsets(names.offsets, names.bytes.size());
    require(listed && intact(names.numbers) && intact(names.bytes), what);
  }

  bool sound_vertices(const Block& block) const {
    if (!intact_below(block.ids, vertices()) || !intact(block.owners) || !intact(block.copies) ||
        !intact_offsets(block.copy_offsets, block.copies.size())) {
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

  bool sound_tiles(const Block& block, const Adjacency& arcs) const {
    const Tiles& tiles = arcs.tiles;
    return tiles.starts.empty() || (intact_offsets(tiles.starts, tiles.arcs.size()) &&
                                    intact(tiles.arcs) && are_within(tiles, block));
  }

  bool sound_arcs(const Block& block, const Adjacency& arcs) const {
    return intact_offsets(arcs.offsets, arcs.targets.size()) &&
           arcs.offsets[block.with_arcs()] == arcs.targets.size() && intact(arcs.whole_degrees) &&
           intact_below(arcs.targets, block.size()) && intact_below(arcs.leads, block.size()) &&
           intact_below(arcs.slots, block.size());
  }

  BlockGraph stored_;
  Changes changes_;
  mutable std::atomic<bool> table_checked_ = false;
  mutable std::vector<std::atomic<unsigned>>
      checked_;  ///< For each block, the parts that have passed.
};

StoreParts parts_of(Array<char> bytes, const std::string& name, bool is_mapped) {
  const auto store = std::make_shared<const Store>(std::move(bytes), name, is_mapped);
  StoreParts parts{store->graph(), store->changes(), store->bytes()};
  parts.base.integrity = store;
  mark_as_opened(parts.base.graph.origin, store->version(), name);
  return parts;
}

BlockGraph whole_of(StoreParts parts) {
  if (parts.changes.empty()) return std::move(parts.base);
  BlockGraph graph = cut_like(parts.base, with_changes(parts.base, parts.changes));
  for (const auto& [name, bytes] : parts.base.extras) graph.extras[name] = *parts.base.extra(name);
  note_changes(graph.graph.origin);
  return graph;
}

}  // namespace

bool is_store(const std::filesystem::path& path) {
  if (same_letters(path.extension().string(), ".blocks")) return true;
  std::array<char, magic.size()> start{};
  std::error_code error;
  return std::filesystem::is_regular_file(path, error) &&
         std::ifstream{path}.read(start.data(), start.size()) && start == magic;
}

StoreParts open_store_parts(const std::filesystem::path& path) {
  const std::string name = printable(path.string());
  auto bytes = map_file(path);
  // An amendment may have finished since the file's size was taken.
  if (bytes && stated_length(*bytes) > bytes->size()) bytes = map_file(path);
  if (!bytes)
    throw InputError{fmt::format("cannot open {}: {}. Check the path.", name, system_message())};
  return parts_of(std::move(*bytes), name, true);
}

BlockGraph open_store(const std::filesystem::path& path) {
  return whole_of(open_store_parts(path));
}

BlockGraph open_store(Array<char> bytes, const std::string& name) {
  return whole_of(parts_of(std::move(bytes), name, false));
}

void check_whole_store(const BlockGraph& graph) {
  if (!graph.integrity) return;
  graph.table_with_attributes();
  for (const auto& [name, bytes] : graph.extras) graph.integrity->check_extra(name);
  parallel_for(graph.blocks.size(), [&](std::size_t block, unsigned /*thread*/) {
    graph.integrity->check_block(static_cast<BlockIndex>(block),
                                 {.weights = true, .in_edges = true, .sums = true});
  });
}

}  // namespace blockgraph
