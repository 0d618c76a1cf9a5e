// Plain METIS on the whole graph: the reference cut, at several times the cost of `metis`.
#include "partitioners/multilevel/call_metis.hpp"

namespace blockgraph {
namespace {

Assignment cut_whole(const PartitionRequest& request) {
  Level level = finest_level(request.graph);
  choose_constraints(level);
  const BlockIndex blocks =
      block_count(request, level.total_weight().arcs == 0 && cuts_well(level));
  return {blocks, call_metis(level, blocks, request.seed)};
}

const auto registered =
    register_partitioner({"metis-full", "plain METIS, for a reference cut", cut_whole});

}  // namespace
}  // namespace blockgraph
