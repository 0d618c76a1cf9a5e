// `hops`: the fewest edges from one vertex to another, and the route. Weights are ignored.
#include "blocks/checkers/pairs.hpp"
#include "blocks/queries/distances.hpp"
#include "blocks/queries/hub_index.hpp"

namespace blockgraph {
namespace {

constexpr std::int64_t most_hubs = 1024;

std::unique_ptr<AnyQuery> make_hops(QuerySetup& setup) {
  using Indexer = Distances<Unit>::Indexer;
  const bool with_route = setup.flag("paths", "also give the route");
  const auto hubs = static_cast<std::uint32_t>(
      setup.integer("hubs", "how many hubs hub2 takes", 64, {1, most_hubs}));
  const std::string method = setup.choose_method({"bfs", "bibfs", "hub2", "boundary"}, [&] {
    return Indexer{setup}.pays() ? "boundary" : "bibfs";
  });
  if (method == "boundary")
    return as_query(Distances<Unit>{true, with_route, Indexer{setup}.open()}, setup);
  if (method == "hub2") return as_query(Levels{HubIndex{setup, hubs}, true, with_route}, setup);
  return as_query(Levels{NoGuide{}, method == "bibfs", with_route}, setup);
}

const auto registered = register_kind({"hops",
                                       "the fewest edges from one vertex to another",
                                       pair_of_vertices(),
                                       make_hops,
                                       check_hops,
                                       {},
                                       blocks_for_lookups});

}  // namespace
}  // namespace blockgraph
