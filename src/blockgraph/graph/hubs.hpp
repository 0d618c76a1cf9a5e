// The layout of a small world. Its hubs are numbered first, so that the values that most arcs lead
// to share a few cache lines, and vertices of one degree stand together, so that the end of each
// one's arcs is predicted.
#pragma once

#include "blockgraph/graph/block.hpp"
#include "blockgraph/graph/graph.hpp"

namespace blockgraph {

/// Rises with the degree: by one for each degree while that is low, and then four times an octave.
std::uint8_t degree_class(std::uint32_t degree);

inline bool is_small_world(std::uint64_t vertices, std::uint64_t edges, std::uint64_t cut_edges) {
  return edges > 4 * vertices || 4 * cut_edges > edges;
}

/// Every id, by falling class of degree.
Buffer<Id> hubs_first(const Graph& graph);

/// Fills a block's `leads`, given the class of each of its vertices and ghosts.
void find_leads(const Adjacency& arcs, std::span<const std::uint8_t> classes,
                std::span<Vertex> leads);

}  // namespace blockgraph
