// Connected components, ignoring direction. A component is named by its least id.
//
// As in Giraph++, each block finds its own pieces once, with Boost.Graph. As in Blogel, one
// exchange over the boundary then links the pieces, and only their labels move: no edge is read
// again, and a round costs a message for each link of a piece that changed.
#include "blockgraph/program.hpp"

namespace blockgraph {
namespace {

// A vertex's value is its piece until the run finishes, and then its component.
struct Wcc : Program<Pieces::Piece, Pieces::Note, Pieces> {
  static constexpr Needs needs{.direction = false, .vertex_cut = true};
  static constexpr bool order_free = true;
  static constexpr double key_step = infinity;
  static double key(Message note) { return note.is_label() ? rank(note.label()) : no_key; }

  void compute(Step& step) const {
    Pieces& pieces = step.state();
    if (step.phase() == 0) {
      pieces.link(step);
      if (step.block().boundary > 0) step.next_phase();
      return;
    }
    for (const auto [v, note] : step.inbox()) pieces.lower(step.values()[v], note.label());
    pieces.spread(step);
  }

  void finish(Step& step) const {
    for (auto& value : step.values().first(step.block().owned))
      value = rank(step.state().label(value));
  }

  void report(Report<Value>& out) const {
    out.groups("component", "components", [](Value v) { return id_at(v); });
  }
};

const auto registered = register_program<Wcc>("wcc", "connected components, ignoring direction");

}  // namespace
}  // namespace blockgraph
