// The `.blocks` store: a partitioned graph in one file that is mapped, not parsed.
// docs/stores.md gives the format.
#pragma once

#include <filesystem>

#include "blockgraph/graph/changes.hpp"
#include "blockgraph/io/file_lock.hpp"

namespace blockgraph {

inline constexpr std::uint32_t store_version = 2;

/// Whether the file is named like a store, or starts like one.
bool is_store(const std::filesystem::path& path);

/// Builds the out-edges, in-edges and weights that are lacking, then writes the store whole or not
/// at all.
void write_store(BlockGraph& graph, const std::filesystem::path& path);

/// Adds a section to the store's `extras`, or replaces the one of that name, whole or not at all.
/// `computed_from` is the fingerprint of the graph that it was made for: if the store has changed
/// since, this throws an `InputError`.
void add_extra(const std::filesystem::path& path, std::uint64_t computed_from,
               const std::string& name, Array<char> bytes);

/// Checks the directory and the ids. Other arrays are checked just before their first use.
/// If updates have left changes beside the blocks, it applies them and cuts the blocks again.
BlockGraph open_store(const std::filesystem::path& path);
BlockGraph open_store(Array<char> bytes, const std::string& name);

/// Checks every array.
void check_whole_store(const BlockGraph& graph);

/// A store as it lies in its file, for those who change it. They hold its lock from before opening
/// it until they have written it.
struct StoreParts {
  BlockGraph base;  ///< Its extras belong to the graph with the changes.
  Changes changes;
  Array<char> file;
};

StoreParts open_store_parts(const std::filesystem::path& path);

/// Adds to the file only the arrays that it lacks, whole or not at all. It is written afresh if
/// much of it is no longer used.
void amend_store(const StoreParts& parts, const FileLock& lock);

void write_store(BlockGraph& graph, const FileLock& lock);

}  // namespace blockgraph
