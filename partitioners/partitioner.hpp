// A partitioner gives each vertex a block. The same request always gives the same answer.
#pragma once

#include <string>
#include <vector>

#include "blockgraph/graph/block_graph.hpp"

namespace blockgraph {

struct PartitionRequest {
  const Graph& graph;
  BlockIndex blocks = 0;  ///< Zero lets the partitioner choose.
  unsigned workers = 1;   ///< A chosen count is a multiple of this.
  std::uint64_t seed = 1;
};

struct Partitioner {
  const char* name;
  Assignment (*assign)(const PartitionRequest&);
};

/// The default comes first.
const std::vector<Partitioner>& partitioners();

/// The count asked for, or one that suits the graph. Blocks that fit a core's cache suit a graph
/// that cuts well; elsewhere more blocks only multiply ghosts, so each worker gets one.
BlockIndex block_count(const PartitionRequest& request, bool cuts_well);

/// The vertices of a block that fits a core's cache.
inline constexpr std::size_t small_block = 16384;

/// A graph cuts well if small blocks would cut no more than this share of its edges.
inline constexpr double tolerable_cut = 0.15;

Assignment metis_partition(const PartitionRequest& request);
Assignment full_metis_partition(const PartitionRequest& request);
Assignment hash_partition(const PartitionRequest& request);
Assignment range_partition(const PartitionRequest& request);

}  // namespace blockgraph
