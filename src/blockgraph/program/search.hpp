// Lowers labels along edges until none can fall: the work of BFS, shortest paths and their kin.
//
// A search picks up where the block's last one stopped and costs only what improves. Labels are
// never final, since a better route may leave the block and come back, so there is no visited flag.
// Vertices are taken in waves of nearly equal labels, as in Meyer and Sanders's delta-stepping, or
// level by level if there are no weights.
#pragma once

#include <cmath>

#include "blockgraph/program/frontier.hpp"
#include "blockgraph/program/levels.hpp"
#include "blockgraph/program/pull.hpp"
#include "blockgraph/program/report.hpp"
#include "blockgraph/program/step.hpp"
#include "blockgraph/program/waves.hpp"

namespace blockgraph {

/// `Label` is a number that is never negative, and starts as `unreached`. A program that searches
/// must use its labels as its keys. A step holds one search of each label type at a time.
template <class Label>
class Search {
 public:
  /// Over the step's values.
  template <class Step>
  explicit Search(Step& step) : Search{step, step.values()} {
    for (const Sheet& sheet : post_.emplace(step).arrived(Sheet::Kind::bookmark))
      waves_.ceiling = Decoder{sheet.bytes}.read<Label>();
  }

  /// Over any labels that the block keeps, one for each vertex and ghost.
  Search(BlockStep& step, std::span<Label> labels)
      : step_{step}, labels_{labels}, waves_{step.scratch<detail::Waves<Label>>()} {
    for (auto* entries :
         {&waves_.pending, &waves_.distant, &waves_.later, &waves_.shared, &waves_.told}) {
      entries->clear();
    }
    waves_.ceiling = unreached<Label>;
    waves_.thin_out = nullptr;
    for (const Vertex v : step.resumed()) waves_.pending.push_back({labels_[v], v});
  }

  /// Lowers the label of `v`, if `label` is less.
  void offer(Vertex v, Label label) {
    if (!(label < labels_[v])) return;
    labels_[v] = label;
    if (label < waves_.ceiling) waves_.pending.push_back({label, v});
  }

  /// For a search that counts hops in the step's values. Call it after offering the inbox and
  /// before `run`: it takes over any level of a small world that is too dense to be worth following
  /// edge by edge. The program needs `pulls`. It does nothing under a vertex cut.
  void pull_dense_levels() {
    if (post_) detail::pull_dense_levels(*post_, labels_, waves_);
  }

  /// Offers `extend(label, weight)` across each edge of every vertex that improves, up to the
  /// step's horizon. `extend` must never give less than `label`. `Weight` is the graph's weight
  /// type, `Unit`, or `Edge` for the edge itself. Returns the vertices whose news other blocks
  /// need: the ghosts that improved and, under a vertex cut, the boundary vertices too. `share`
  /// mails either.
  template <class Weight = Unit, class Extend>
  std::span<const Vertex> run(const View& view, Extend extend) {
    prepare(view, !std::is_same_v<Weight, Unit>);
    visit<Weight>(view, extend);
    for (const auto& entry : waves_.later) {
      if (waves_.live(entry)) step_.again(entry.vertex, static_cast<double>(entry.label));
    }
    waves_.list_news();
    return waves_.wave;
  }

  template <class Weight = Unit, class Extend>
  std::span<const Vertex> run(Extend extend) {
    return run<Weight>(step_.graph(), extend);
  }

 private:
  static Label as_label(double key) {
    return key < static_cast<double>(unreached<Label>) ? static_cast<Label>(std::max(key, 0.0))
                                                       : std::numeric_limits<Label>::max();
  }

  template <class Weight, class Extend>
  void visit(const View& view, Extend extend) {
    waves_.may_lower_ceiling = false;
    if constexpr (!std::is_same_v<Weight, Edge>) {
      if (post_ && step_.small_world() && view.arcs().width == 0 && !view.block().vertex_cut) {
        waves_.may_lower_ceiling =
            std::is_arithmetic_v<Weight> && waves_.ceiling == unreached<Label>;
        detail::visit_arcs<Weight>(view, frontier<true>(extend));
        if (waves_.ceiling == unreached<Label>) return;
        return post_->send(view.block().index,
                           Sheet::of<Label>(Sheet::Kind::bookmark, 0, {&waves_.ceiling, 1}), 0,
                           static_cast<double>(waves_.ceiling));
      }
    }
    if constexpr (std::is_same_v<Weight, Unit>) {
      if (!waves_.thin_out && !view.block().vertex_cut)
        return visit_frontier<Unit>(view, detail::LevelFrontier{&waves_, labels_.data(), extend});
    }
    visit_frontier<Weight>(view, frontier<false>(extend));
  }

  template <bool InSmallWorld, class Extend>
  detail::WaveFrontier<Label, Extend, InSmallWorld> frontier(Extend extend) {
    return {&waves_, labels_.data(), extend, waves_.pending.end()};
  }

  void prepare(const View& view, bool weighted) {
    const std::size_t arcs = num_edges(view);
    const Vertex with_arcs = view.block().with_arcs();
    waves_.room = queue_room(view);
    waves_.labels = labels_.data();
    waves_.block = &view.block();
    waves_.arcs = &view.arcs();
    const auto rows_of = [&](const auto& items) {
      return detail::SlotRows::of(items, view.arcs().width);
    };
    waves_.rows = {rows_of(view.arcs().slots),
                   weighted ? std::visit(rows_of, view.arcs().slot_weights) : detail::SlotRows{}};
    waves_.with_arcs = with_arcs;
    waves_.allowance = 4 * std::int64_t{with_arcs};
    // One step up, because a key is a label rounded to a double.
    waves_.horizon = as_label(std::nextafter(step_.horizon(), infinity));
    const double degree = std::max(2.5, static_cast<double>(arcs) / std::max(with_arcs, Vertex{1}));
    const double stride = step_.key_step() * 6 / degree;
    waves_.stride =
        weighted ? std::max(as_label(stride), Label{std::is_integral_v<Label>}) : Label{1};
    waves_.reach = weighted ? as_label(16 * stride) : Label{};
    waves_.headroom = std::max(as_label(stride / 4), std::max(std::numeric_limits<Label>::min(),
                                                              Label{std::is_integral_v<Label>}));
    waves_.least = unreached<Label>;
    for (const auto& entry : waves_.pending) waves_.least = std::min(waves_.least, entry.label);
    if (!view.block().vertex_cut) return;
    // A kept vertex was shared when it was kept, and a ghost's offer came from its owner.
    for (std::size_t i = 0; i < waves_.pending.size(); ++i) {
      if (i < step_.resumed().size() || view.is_ghost(waves_.pending[i].vertex))
        waves_.told.push_back(waves_.pending[i]);
    }
  }

  BlockStep& step_;
  std::span<Label> labels_;
  detail::Waves<Label>& waves_;
  std::optional<SheetPost> post_;
};

template <class Step>
Search(Step&) -> Search<typename Step::Value>;

/// Mails the other copies of `v`: a ghost's owner, or an owned vertex's ghosts.
template <class Step>
void share(Step& step, Vertex v, const typename Step::Message& message) {
  if (step.block().is_ghost(v)) {
    step.send(v, message);
  } else {
    step.publish(v, message);
  }
}

}  // namespace blockgraph
