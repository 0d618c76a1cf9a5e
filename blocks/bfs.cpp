// Breadth-first search: the fewest out-edges from any source to each vertex.
//
// Each block runs boost::breadth_first_visit, through `Search`, from the vertices that mail has
// improved, and sends the ghosts that improve in turn. Rounds follow the blocks that a shortest
// path crosses, not its hops. The few levels that hold most of a small world are taken bottom-up.
#include "blockgraph/program.hpp"

namespace blockgraph {
namespace {

using Hops = std::uint32_t;

struct Bfs : Program<Hops> {
  using EdgeWeight = Unit;
  static constexpr Needs needs{.vertex_cut = true, .pulls = true};
  static constexpr Hops initial = unreached<Hops>;
  static constexpr bool order_free = true;
  static constexpr auto extend = [](Hops hops, Unit /*weight*/) { return hops + 1; };
  static Hops combine(Hops a, Hops b) { return std::min(a, b); }
  static Hops key(Hops hops) { return hops; }

  std::vector<Address> sources;
  explicit Bfs(Params& p) : sources{p.vertices("source", "where the search starts")} {}
  Mail<Hops> start() const { return mail_to(sources, Hops{0}); }

  void compute(Step& step) const {
    Search search{step};
    for (const auto [v, hops] : step.inbox()) search.offer(v, hops);
    search.pull_dense_levels();
    for (const Vertex v : search.run(extend)) share(step, v, step.values()[v]);
  }

  static void describe(auto& out, auto hops) { out.hops("hops", hops); }
  void report(Report<Hops>& out) const { describe(out, std::identity{}); }
};

const auto registered = register_program("bfs", "hops from a source to each vertex",
                                         [](Params& p) { return make_search<Bfs>(p); });

}  // namespace
}  // namespace blockgraph
