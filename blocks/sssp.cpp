// Shortest paths: the least total weight along out-edges from any source to each vertex.
//
// Weights are zero or more. Integer distances are exact and cannot overflow; real ones are summed
// along the path, so they too are the same on any partition. The method and its cost are bfs's.
#include "blockgraph/program.hpp"

namespace blockgraph {
namespace {

template <class Weight, class Distance = SumOf<Weight>>
struct Sssp : Program<Distance> {
  using EdgeWeight = Weight;
  static constexpr Needs needs{.weights = true, .vertex_cut = true};
  static constexpr Distance initial = unreached<Distance>;
  static constexpr bool order_free = true;
  static constexpr auto extend = [](Distance distance, Weight weight) { return distance + weight; };
  static Distance combine(Distance a, Distance b) { return std::min(a, b); }
  static Distance key(Distance distance) { return distance; }

  std::vector<Address> sources;
  explicit Sssp(Params& p) : sources{p.vertices("source", "where the paths start")} {}
  Mail<Distance> start() const { return mail_to(sources, Distance{0}); }

  void compute(typename Sssp::Step& step) const {
    Search<Distance> search{step};
    for (const auto [v, distance] : step.inbox()) search.offer(v, distance);
    for (const Vertex v : search.template run<Weight>(extend)) share(step, v, step.values()[v]);
  }

  static void describe(auto& out, auto distance) { out.distances("distance", distance); }
  void report(Report<Distance>& out) const { describe(out, std::identity{}); }
};

const auto registered =
    register_program("sssp", "weighted distance from a source to each vertex", [](Params& p) {
      return has_short_paths(p) ? make_search<Sssp<std::uint32_t, std::uint32_t>>(p)
                                : make_search<Sssp>(p);
    });

}  // namespace
}  // namespace blockgraph
