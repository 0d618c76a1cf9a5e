// Core numbers: the greatest k for which a vertex lies in a subgraph where every degree is at least
// k. Direction, loops and parallel edges are ignored.
//
// Peeling, with a phase for each level. A block peels as far as it can and tells each ghost's owner
// how many neighbours it has lost, so every edge is read once from each end. boost::core_numbers
// cannot serve, since it knows only the degrees inside one block.
#include "blockgraph/program.hpp"

namespace blockgraph {
namespace {

using Degree = std::uint32_t;

struct Peeling {
  Degree level = 0;
  std::vector<Vertex> standing;
};

// A vertex's value is its degree among those that stand, but never less than the level that peeled
// it. A ghost's value is the losses that its owner has yet to hear of.
struct KCore : Program<Degree, Degree, Peeling, Least<Degree>> {
  static constexpr Needs needs{.direction = false, .simple = true};
  static constexpr bool order_free = true;
  static Degree combine(Degree a, Degree b) { return a + b; }

  void compute(Step& step) const {
    const View graph = step.simple();
    const auto degrees = step.values();
    auto& peeled = step.scratch<Buffer<Vertex>>();
    peeled.clear();
    if (step.phase_begins()) begin_level(step, peeled);

    const Degree level = step.state().level;
    Degree next_level = UINT32_MAX;
    const auto lose = [&](Vertex v, Degree count) {
      if (degrees[v] <= level) return;
      degrees[v] = std::max(level, degrees[v] - std::min(degrees[v], count));
      if (degrees[v] == level) {
        peeled.push_back(v);
      } else {
        next_level = std::min(next_level, degrees[v]);
      }
    };
    for (const auto [v, count] : step.inbox()) lose(v, count);
    std::vector<Vertex> ghosts;
    for (std::size_t done = 0; done < peeled.size();) {  // The list grows as it is read.
      for (const Vertex neighbour : graph.neighbours(peeled[done++])) {
        if (!graph.is_ghost(neighbour)) {
          lose(neighbour, 1);
        } else if (degrees[neighbour]++ == 0) {
          ghosts.push_back(neighbour);
        }
      }
    }
    for (const Vertex ghost : ghosts) step.send(ghost, std::exchange(degrees[ghost], 0));
    step.add({next_level});
  }

  /// The new level is the least degree that was seen above the last one, so empty levels are
  /// skipped.
  static void begin_level(Step& step, Buffer<Vertex>& peeled) {
    const View graph = step.simple();
    const auto degrees = step.values();
    auto& [level, standing] = step.state();
    if (step.phase() == 0) {
      standing.assign(graph.owned().begin(), graph.owned().end());
      for (const Vertex v : standing) degrees[v] = graph.degree(v);
    } else {
      level = step.phase_total().value;
    }
    Least<Degree> least;
    std::size_t kept = 0;
    for (const Vertex v : standing) {
      if (degrees[v] == level) peeled.push_back(v);
      standing[kept] = v;
      kept += degrees[v] > level ? 1 : 0;
      least.value = std::min(least.value, degrees[v] > level ? degrees[v] : UINT32_MAX);
    }
    standing.resize(kept);
    step.add(least);
    if (kept > 0) step.next_phase();
  }

  void report(Report<Degree>& out) const {
    out.column("core");
    out.fact("degeneracy", out.values().empty() ? 0 : std::ranges::max(out.values()));
  }
};

const auto registered = register_program<KCore>("kcore", "the core number of each vertex");

}  // namespace
}  // namespace blockgraph
