// BC-BSP's balanced hash partition: ids fall into many buckets, buckets are packed into blocks by
// their out-edges, and each block goes to the worker that read most of it.
#include "partitioners/common/packing.hpp"

namespace blockgraph {
namespace {

Summary summarize_arcs(const Share& share, const RoutePlan& plan) {
  const Buckets buckets = buckets_of(plan);
  return count_arcs(share, buckets.of_each(share.graph.ids), buckets.count);
}

RouteTable tabulate_arcs(const Summary& summary, const RoutePlan& plan) {
  Packing packing = weigh_buckets(summary, plan);
  packing.place_all_evenly();
  return place_near_readers(packing, summary, plan);
}

constexpr Router bhp_router{summarize_arcs, tabulate_arcs, true};

const auto registered = register_partitioner(routed_partitioner(
    "bhp", "buckets of ids, packed so that blocks have equal edges", bhp_router));

}  // namespace
}  // namespace blockgraph
