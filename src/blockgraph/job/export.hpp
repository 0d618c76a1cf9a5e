// A graph as outside partitioners, such as gpmetis and KaHIP, read it.
#pragma once

#include "blockgraph/job/prepare.hpp"

namespace blockgraph {

/// What an outside partitioner should keep even.
/// `metis` is what that method keeps even on this graph.
enum class Balance { vertices, edges, both, metis };

struct ExportOptions {
  std::filesystem::path output;
  std::filesystem::path id_map;
  Balance balance = Balance::vertices;
};

/// Writes a METIS file of the edges without direction or loops, in which an edge's weight is how
/// many it stands for, and a table of each vertex's number in it. Returns the graph that it read.
Graph export_metis(const GraphSource& source, const ExportOptions& options);

}  // namespace blockgraph
