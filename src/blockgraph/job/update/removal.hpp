// Which rows of a table a list of edges to remove stands for.
#pragma once

#include <functional>

#include "blockgraph/graph/graph.hpp"

namespace blockgraph {

/// The same for both ways between two vertices.
inline std::uint64_t pair_key(std::uint32_t u, std::uint32_t v) {
  return std::uint64_t{std::min(u, v)} << 32 | std::max(u, v);
}

/// Marks a row of `graph` for each edge of `wanted` and, if undirected, its mirror too. Tells
/// `on_missing` of each edge that has none. Throws if it would have to guess: among parallel edges
/// that differ, or at a direction.
std::vector<bool> find_edges(const Graph& graph, Graph wanted, Direction direction,
                             const std::function<void(const std::string&)>& on_missing);

}  // namespace blockgraph
