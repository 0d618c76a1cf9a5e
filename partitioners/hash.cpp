// Pregel's placement: a hash of each vertex's name. It is balanced, and cuts nearly every edge.
#include "partitioners/common/routing.hpp"

namespace blockgraph {
namespace {

constexpr Router hash_router{[](const Share&, const RoutePlan&) { return Summary{}; },
                             [](const Summary&, const RoutePlan& plan) {
                               return RouteTable{plan.blocks, {plan.blocks, plan.seed}};
                             }};

const auto registered = register_partitioner(
    routed_partitioner("hash", "a hash of each id, as in Pregel", hash_router));

}  // namespace
}  // namespace blockgraph
