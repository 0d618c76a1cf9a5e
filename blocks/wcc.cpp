// Connected components, ignoring direction. A component is named by its least id.
//
// As in Giraph++, each block finds its own pieces once, with Boost.Graph. After that only the
// pieces' labels move, so a round costs the boundary that changed and no edge is read again.
#include "blockgraph/program.hpp"

namespace blockgraph {
namespace {

// A vertex's value is its piece until the run finishes, and then its component.
struct Wcc : Program<std::uint32_t, Id, Pieces> {
  static constexpr Needs needs{.direction = false};
  static constexpr bool order_free = true;
  static constexpr double key_step = infinity;
  static Id combine(Id a, Id b) { return std::min(a, b); }
  static double key(Id label) { return rank(label); }

  void compute(Step& step) const {
    Pieces& pieces = step.state();
    if (step.phase_begins()) pieces = find_pieces(step, step.values());
    for (const auto [v, label] : step.inbox()) pieces.lower(step.values()[v], label);
    pieces.spread(step);
  }

  void finish(Step& step) const {
    for (auto& value : step.values()) value = rank(step.state().labels[value]);
  }

  void report(Report<Value>& out) const { out.groups("component", "components", id_at); }
};

const auto registered = register_program<Wcc>("wcc", "connected components, ignoring direction");

}  // namespace
}  // namespace blockgraph
