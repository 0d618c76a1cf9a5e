#pragma once

#include "blockgraph/graph/graph.hpp"
#include "blockgraph/io/read_options.hpp"

namespace blockgraph {

/// What an update adds or removes.
struct ChangeFile : Graph {
  bool lists_vertices = false;
};

/// Reads edges in any format, unless it is told that the file lists vertices or each of the first
/// rows is one id. Refuses a lone column whose header may be that of an edge's end.
ChangeFile read_change_file(const std::filesystem::path& path, const ReadOptions& options,
                            bool lists_vertices);

}  // namespace blockgraph
