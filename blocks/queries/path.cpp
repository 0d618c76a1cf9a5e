// `path`: the least total weight along out-edges from one vertex to another, and the route.
//
// Weights are zero or more. Integer distances are exact; real ones may differ between methods by a
// relative 1e-9, since they add a route's weights in different orders.
#include "blocks/checkers/pairs.hpp"
#include "blocks/queries/distances.hpp"

namespace blockgraph {
namespace {

template <class Weight>
std::unique_ptr<AnyQuery> make_path(QuerySetup& setup, const Array<Weight>& /*weights*/) {
  using Indexer = Distances<Weight>::Indexer;
  const bool with_route = setup.flag("paths", "also give the route");
  const std::string method = setup.choose_method({"dijkstra", "bidijkstra", "boundary"}, [&] {
    return Indexer{setup}.pays() ? "boundary" : "bidijkstra";
  });
  return as_query(Distances<Weight>{method != "dijkstra", with_route,
                                    method == "boundary" ? Indexer{setup}.open() : nullptr},
                  setup);
}

const auto registered = register_kind(
    {"path",
     "the least total weight from one vertex to another",
     pair_of_vertices(),
     [](QuerySetup& setup) {
       return std::visit([&](const auto& weights) { return make_path(setup, weights); },
                         setup.graph() != nullptr ? setup.graph()->graph.weights : Weights{});
     },
     check_path,
     {},
     blocks_for_lookups});

}  // namespace
}  // namespace blockgraph
