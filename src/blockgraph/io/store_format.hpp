// The layout of a store, written once for both directions. Changing it needs a new `store_version`,
// and a reader for every older one.
#pragma once

#include <bit>

#include "blockgraph/graph/changes.hpp"
#include "blockgraph/graph/fingerprint.hpp"

namespace blockgraph::store_format {

static_assert(std::endian::native == std::endian::little);

inline constexpr std::array<char, 12> magic{'\x89', 'B',  'L',  'O',  'C',    'K',
                                            'S',    '\0', '\r', '\n', '\x1a', '\n'};
inline constexpr std::size_t alignment = 64;

struct Header {
  std::array<char, 12> magic;
  std::uint32_t version;

  /// The store ends here, and any more bytes are an amendment that never finished.
  /// Zero stands for the whole file.
  std::uint64_t length;
};

/// Where an array lies. The file ends with the directory's.
struct Extent {
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
  std::uint64_t checksum = 0;
};

/// An opened store takes its file's name, its first detail is its format and its source, and it may
/// get a note of its changes. `restore_origin` undoes that, so that writing it again adds nothing.
void mark_as_opened(Origin& origin, std::uint32_t version, const std::string& name);
void note_changes(Origin& origin);
void restore_origin(Origin& origin);

// An archive reads or writes: `value` for small things in the directory, `array` for an extent,
// and `count` for the length of a vector.

template <class Archive>
void transfer(Archive& archive, bool& flag) {
  std::uint8_t byte = flag ? 1 : 0;
  archive.value(byte);
  flag = byte != 0;
}

template <class Archive>
void transfer(Archive& archive, Names& names) {
  archive.value(names.count, names.first);
  transfer(archive, names.all_integers);
  archive.array(names.numbers, names.offsets, names.bytes);
}

template <class Archive>
void transfer(Archive& archive, Weights& weights) {
  auto kind = static_cast<std::uint8_t>(weights.index());
  archive.value(kind);
  if (kind != weights.index())
    weights = kind == 1 ? Weights{Array<std::int64_t>{}} : Weights{Array<double>{}};
  std::visit([&](auto& all) { archive.array(all); }, weights);
}

template <class Archive>
void transfer(Archive& archive, Attribute& attribute) {
  archive.value(attribute.name, attribute.decimal_mark);
  transfer(archive, attribute.values);
  archive.array(attribute.codes);
}

template <class Archive>
void transfer(Archive& archive, Adjacency& arcs) {
  archive.value(arcs.width);
  archive.array(arcs.offsets, arcs.targets, arcs.slots);
  transfer(archive, arcs.weights);
  transfer(archive, arcs.slot_weights);
  archive.array(arcs.leads, arcs.whole_degrees);
}

template <class Archive>
void transfer(Archive& archive, Block& block) {
  archive.value(block.index, block.boundary, block.owned);
  archive.array(block.ids, block.owners, block.copy_offsets, block.copies);
  transfer(archive, block.out);
  transfer(archive, block.in);
}

template <class Archive>
void transfer(Archive& archive, std::pair<std::string, Array<char>>& extra) {
  archive.value(extra.first);
  archive.array(extra.second);
}

template <class Archive, class T>
void transfer(Archive& archive, std::vector<T>& items) {
  items.resize(archive.count(items.size()));
  for (T& item : items) transfer(archive, item);
}

template <class Archive>
void transfer(Archive& archive, Graph& graph) {
  Origin& origin = graph.origin;
  archive.value(origin.name, origin.direction_reason, origin.detected, origin.notes,
                origin.edge_columns, origin.vertex_columns, graph.direction, graph.weight_name);
  for (WeightFlaw* flaw : {&graph.first_missing_weight, &graph.first_negative_weight}) {
    archive.value(flaw->edge, flaw->description);
  }
  std::uint32_t mirrors = graph.mirrors.value_or(UINT32_MAX);
  archive.value(mirrors);
  graph.mirrors = mirrors == UINT32_MAX ? std::nullopt : std::optional{mirrors};
  transfer(archive, graph.simplified);
  transfer(archive, graph.ids);
  archive.array(graph.sources, graph.targets);
  transfer(archive, graph.weights);
  transfer(archive, graph.edge_attributes);
  transfer(archive, graph.vertex_attributes);
}

template <class Archive>
void transfer(Archive& archive, BlockGraph& graph) {
  transfer(archive, graph.graph);
  archive.value(graph.method, graph.seed, graph.quality.cut_edges, graph.quality.boundary_vertices,
                graph.quality.ghosts, graph.weight_summary.typical, graph.weight_summary.total,
                graph.weight_summary.least, graph.weight_summary.greatest);
  archive.array(graph.starts, graph.positions);
  transfer(archive, graph.blocks);

  transfer(archive, graph.small_world);
  transfer(archive, graph.vertex_cut);
  for (Block& block : graph.blocks) block.vertex_cut = graph.vertex_cut;
  archive.array(graph.block_of_edge);
  UpdateHistory& history = graph.history;
  archive.value(history.updates, history.vertex_imbalance, history.edge_imbalance,
                history.cut_share);
  std::vector<std::pair<std::string, Array<char>>> extras{graph.extras.begin(), graph.extras.end()};
  transfer(archive, extras);
  graph.extras = {extras.begin(), extras.end()};
}

template <class Archive>
void transfer(Archive& archive, Changes& changes) {
  archive.array(changes.removed_rows, changes.removed_vertices, changes.block_of,
                changes.block_of_edge);
  transfer(archive, changes.added);
}

/// From version 2, these end the directory.
template <class Archive>
void transfer_tiles(Archive& archive, BlockGraph& graph) {
  for (Block& block : graph.blocks) {
    Tiles& tiles = (graph.graph.directed() ? block.in : block.out).tiles;
    archive.array(tiles.starts, tiles.arcs);
  }
}

}  // namespace blockgraph::store_format
