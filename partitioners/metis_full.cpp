// Plain METIS on the whole graph: the reference cut, at several times the cost of `metis`.
#include "partitioners/multilevel/call_metis.hpp"

namespace blockgraph {
namespace {

Assignment assign(const PartitionRequest& request) {
  const Level level = finest_level(request.graph);
  const BlockIndex blocks = block_count(request, cuts_well(level));
  return {blocks, call_metis(level, blocks, request.seed)};
}

const auto registered =
    register_partitioner({"metis-full", "plain METIS, for a reference cut", assign});

}  // namespace
}  // namespace blockgraph
