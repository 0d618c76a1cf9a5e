#include "partitioners/partitioner.hpp"

namespace blockgraph {

const std::vector<Partitioner>& partitioners() {
  static const std::vector<Partitioner> all{{"metis", metis_partition},
                                            {"metis-full", full_metis_partition},
                                            {"hash", hash_partition},
                                            {"range", range_partition}};
  return all;
}

BlockIndex block_count(const PartitionRequest& request, bool cuts_well) {
  if (request.blocks != 0) return request.blocks;
  const std::size_t each =
      cuts_well ? request.graph.vertex_count() / small_block / request.workers : 0;
  return static_cast<BlockIndex>((each + 1) * request.workers);
}

}  // namespace blockgraph
