// A minimum spanning forest, ignoring direction. Each tree hangs from its least id, and every other
// vertex has its parent and the weight of the edge to it. Equal weights go to the edge with the
// lesser ends, so the forest is unique. Weights may be negative.
//
// Each block decides what it can alone. Boruvka's method decides the rest, in at most log n turns
// of four phases: trees agree on their names, tell their ghosts, choose their lightest edges, and
// join.
#include "blocks/block_forest.hpp"

namespace blockgraph {
namespace {

template <class Key>
struct Note {
  Key key;  ///< An edge or, as `low`, a vertex.
  Address sender;
};

template <class Weight>
struct Trees {
  BlockForest<Weight> forest;
  std::vector<EdgeKey<Weight>> least;  ///< What is spreading through each tree, by piece.
  Lists<Vertex> ghosts;                ///< That the forest joins to each piece.
  Lists<std::pair<Vertex, Weight>> branches;
};

template <class Weight, class Key = EdgeKey<Weight>>
struct Msf : Program<Key, Note<Key>, Trees<Weight>, std::uint64_t> {
  using Step = typename Msf::Step;
  using Offers = std::vector<Letter<Key>>;
  enum Phase { name, tell, choose, join, phases };
  static constexpr Needs needs{
      .direction = false, .weights = true, .negative_weights = true, .in_edges = true};
  static constexpr bool order_free = true;

  void compute(Step& step) const {
    auto& [forest, least, ghosts, branches] = step.state();
    const auto phase = static_cast<Phase>(step.phase() % phases);
    if (step.phase() == 0 && step.phase_begins()) forest = BlockForest<Weight>{step};
    least.resize(step.block().size());
    if (phase == join && step.phase_total() == 0) return hang(step);
    step.next_phase();
    if (phase == join) return join_trees(step);
    if (phase == tell) return tell_ghosts(step);

    Offers offers;
    if (step.phase_begins()) offers = phase == name ? offer_names(step) : offer_edges(step);
    for (const auto& [v, note] : step.inbox()) offers.push_back({forest.piece(v), note.key});
    std::vector<Vertex> changed;
    for (const auto& [piece, key] : offers) {
      if (key < least[piece]) least[changed.emplace_back(piece)] = key;
    }
    boost::sort::pdqsort_branchless(changed.begin(), changed.end());
    changed.erase(std::unique(changed.begin(), changed.end()), changed.end());
    for (const Vertex piece : changed) {
      if (phase == name) forest.tree(piece) = least[piece].low;
      for (const Vertex ghost : ghosts[piece]) step.send(ghost, {least[piece], {}});
    }
  }

  static Offers offer_names(Step& step) {
    auto& forest = step.state().forest;
    step.state().ghosts = make_lists<Vertex>(step.block().owned, [&](const auto& add) {
      for (const auto& link : forest.crossing) add(forest.piece(link.from), link.to);
    });
    Offers offers;
    for (const auto& link : forest.crossing) {
      step.state().least[forest.piece(link.from)] = {};
      offers.push_back({forest.piece(link.from), {{}, forest.tree(link.from)}});
    }
    return offers;
  }

  static void tell_ghosts(Step& step) {
    auto& forest = step.state().forest;
    for (const auto& [ghost, note] : step.inbox()) forest.tree(ghost) = note.key.low;
    if (!step.phase_begins()) return;
    for (const Vertex v : step.graph().boundary()) {
      step.state().least[forest.piece(v)] = {};
      step.publish(v, {{{}, forest.tree(v)}, {}});
    }
  }

  static Offers offer_edges(Step& step) {
    auto& forest = step.state().forest;
    std::erase_if(forest.undecided,
                  [&](const auto& link) { return forest.tree(link.from) == forest.tree(link.to); });
    Offers offers;
    for (const auto& link : forest.undecided) {
      offers.push_back({forest.piece(link.from), link.key});
      if (!step.block().is_ghost(link.to)) offers.push_back({forest.piece(link.to), link.key});
    }
    step.add(offers.size());
    return offers;
  }

  /// If two trees chose the same cut edge, each takes it twice; `hang` allows for that.
  static void join_trees(Step& step) {
    auto& forest = step.state().forest;
    const auto& least = step.state().least;
    auto chosen = step.phase_begins() ? forest.undecided : decltype(forest.undecided){};
    std::erase_if(chosen, [&](const auto& link) {
      return link.key != least[forest.piece(link.from)] && link.key != least[forest.piece(link.to)];
    });
    for (const auto& link : chosen) {
      forest.take(link);
      if (step.block().is_ghost(link.to)) step.send(link.to, {link.key, step.address(link.from)});
    }
    for (const auto& [v, note] : step.inbox())
      forest.take({note.key, v, step.block().find(note.sender)});
  }

  static void hang(Step& step) {
    auto& [forest, least, ghosts, branches] = step.state();
    Offers stack;
    if (step.phase_begins()) {
      branches = forest.branches();
      for (const Vertex v : step.graph().owned()) {
        if (forest.tree(v) == step.id(v)) stack.push_back({v, {}});
      }
    }
    for (const auto& [v, note] : step.inbox()) stack.push_back({v, note.key});
    while (!stack.empty()) {
      const auto [v, up] = stack.back();
      stack.pop_back();
      if (std::exchange(step.values()[v], up).low != no_id) continue;
      for (const auto& [child, weight] : branches[v]) {
        if (step.id(child) == up.low) continue;
        const Key down{weight, step.id(v)};
        step.block().is_ghost(child) ? step.send(child, {down, {}})
                                     : stack.push_back({child, down});
      }
    }
  }

  void report(Report<Key>& out) const {
    out.column("parent", &Key::low);
    out.column("weight",
               [](const Key& up) { return up.low == no_id ? Cell{} : to_cell(up.weight); });
    SumOf<Weight> total = 0;
    for (const Key& up : out.values()) total += up.low == no_id ? 0 : up.weight;
    out.fact("trees", std::ranges::count(out.values(), no_id, &Key::low));
    out.fact("weight", total);
  }
};

const auto registered = register_program<Msf>("msf", "a minimum spanning forest");

}  // namespace
}  // namespace blockgraph
