// The `.blocks` store: a partitioned graph in one file that is mapped, not parsed.
// docs/stores.md gives the format.
#pragma once

#include <filesystem>

#include "blockgraph/graph/block_graph.hpp"

namespace blockgraph {

inline constexpr std::uint32_t store_version = 1;

/// Whether the file is named like a store, or starts like one.
bool is_store(const std::filesystem::path& path);

/// Builds the out-edges, in-edges and weights that are lacking, then writes the store whole or not
/// at all.
void write_store(BlockGraph& graph, const std::filesystem::path& path);

/// Checks the directory and the ids. Other arrays are checked just before their first use.
BlockGraph open_store(const std::filesystem::path& path);
BlockGraph open_store(Array<char> bytes, const std::string& name);

/// Checks every array.
void check_whole_store(const BlockGraph& graph);

}  // namespace blockgraph
