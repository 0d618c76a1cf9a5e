// Changes a store's edges and vertices without partitioning it afresh. docs/stores.md is the
// manual.
#pragma once

#include "blockgraph/io/read_graph.hpp"
#include "blockgraph/job/update/edit.hpp"
#include "blockgraph/job/update/placement.hpp"

namespace blockgraph {

struct UpdateOptions {
  Paths add;  ///< Files of edges, or of one id on each row.
  Paths remove;
  Paths add_vertices;  ///< Lists or tables of vertices.
  Paths remove_vertices;

  ReadOptions read;
  std::optional<bool> directed;  ///< For removals, in place of what the store declares.

  /// Blocks are rebalanced once an imbalance is this much above what the partitioner left.
  double drift = 0.1;
  bool compact = false;  ///< Lays the blocks out again, however little has changed.
};

struct Update : EditOutcome {
  Census before;
  Census after;
  UpdateHistory history;
  bool changed = false;
  bool compacted = false;
  std::optional<std::uint64_t> moved;  ///< If the blocks were rebalanced.
  std::vector<std::string> dropped_extras;
  std::vector<std::string> notes;  ///< On how the files were read.
};

/// A failure or a crash at any moment leaves the old store or the new one.
Update update_store(const std::filesystem::path& store, const UpdateOptions& options);

}  // namespace blockgraph
