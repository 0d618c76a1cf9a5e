// Core numbers in vertex mode, after Montresor, De Pellegrini and Miorandi. Each estimate starts at
// the degree, and falls until as many neighbours have an estimate at least as great. A vertex sends
// only when its estimate falls. Direction, loops and parallel edges are ignored.
#include "blockgraph/pregel.hpp"

namespace blockgraph {
namespace {

using Degree = std::uint32_t;

struct Estimate {
  Degree core = 0;
  std::vector<Degree> neighbours_at;  ///< By their estimate; those above `core` count there.
};

struct Fall {
  Degree from;
  Degree to;
};

struct KCore : VertexProgram<Estimate, Fall> {
  static constexpr Needs needs{.direction = false, .simple = true};
  static constexpr bool order_free = true;

  void compute(auto& vertex, Messages falls) const {
    Degree& core = vertex.value().core;
    std::vector<Degree>& count = vertex.value().neighbours_at;
    const Degree before = count.empty() ? UINT32_MAX : core;
    if (count.empty()) {
      core = vertex.degree();
      count.resize(core + 1);
      count[core] = core;
    }
    for (const auto [from, to] : falls) {
      --count[std::min(from, core)];
      ++count[std::min(to, core)];
    }
    for (; count[core] < core; --core) count[core - 1] += count[core];
    if (core < before) vertex.broadcast({before, core});
    vertex.vote_to_halt();
  }

  void report(Report<Estimate>& out) const {
    out.column("core", &Estimate::core);
    Degree most = 0;
    for (const Estimate& estimate : out.values()) most = std::max(most, estimate.core);
    out.fact("degeneracy", most);
  }
};

const auto registered = register_vertex_program<KCore>("kcore", "the core number of each vertex");

}  // namespace
}  // namespace blockgraph
