// A minimum spanning forest, ignoring direction. Each tree hangs from its least id, and every other
// vertex has its parent and the weight of the edge to it. Equal weights go to the edge with the
// lesser ends, so the forest is unique. Weights may be negative.
//
// Each block runs Kruskal's method over boost::disjoint_sets. That rules out every edge that closes
// a cycle, and takes every edge that is surely the lightest to leave a piece. Boruvka's method
// decides the rest across blocks, in at most log n turns of four phases.
#include <boost/pending/disjoint_sets.hpp>
#include <boost/sort/pdqsort/pdqsort.hpp>

#include "blockgraph/program.hpp"

namespace blockgraph {
namespace {

using Sets = boost::disjoint_sets_with_storage<IndexMap, IndexMap, boost::find_with_path_halving>;

/// Orders edges. As a message it may also stand for a vertex, as `low`.
template <class Weight>
struct Key {
  Weight weight = unreached<Weight>;
  Id low = no_id;
  Id high = no_id;
  friend auto operator<=>(const Key&, const Key&) = default;
};

template <class Weight>
struct Link {
  Key<Weight> key;
  Vertex from = 0;
  Vertex to = 0;  ///< The ghost, if either end is one.
};

template <class Weight>
struct Note {
  Key<Weight> key;
  Address sender;
};

template <class Weight>
struct Forest {
  Sets pieces;
  std::vector<Link<Weight>> taken, undecided, crossing;  ///< `crossing` are the taken cut edges.
  std::vector<Id> tree;                                  ///< The least id, by piece and by ghost.
  std::vector<Key<Weight>> least;                        ///< What is spreading, by piece.
  Lists<Vertex> ghosts;                                  ///< Across `crossing`, by piece.
  Lists<std::pair<Vertex, Weight>> branches;
};

template <class Weight>
struct Msf : Program<Key<Weight>, Note<Weight>, Forest<Weight>, std::uint64_t> {
  using Step = typename Msf::Step;
  enum Phase { choose, join, name, tell, phases };
  static constexpr Needs needs{
      .direction = false, .weights = true, .negative_weights = true, .in_edges = true};
  static constexpr bool order_free = true;

  // Phase 0 is `name`. A turn in which no block had an edge to choose is the last.
  void compute(Step& step) const {
    Forest<Weight>& forest = step.state();
    const auto phase = static_cast<Phase>((step.phase() + name) % phases);
    if (step.phase() == 0 && step.phase_begins()) run_kruskal(step);
    if (phase == join && step.phase_total() == 0) return hang(step);
    step.next_phase();
    if (phase == join) return join_trees(step);
    if (phase == tell) return tell_ghosts(step);
    std::vector<Letter<Key<Weight>>> offers;
    if (step.phase_begins()) offers = phase == name ? offer_names(step) : offer_edges(step);
    for (const auto& [v, note] : step.inbox()) offers.push_back({piece_of(forest, v), note.key});
    std::vector<Vertex> changed;
    for (const auto& [piece, key] : offers) {
      if (key < forest.least[piece]) forest.least[changed.emplace_back(piece)] = key;
    }
    std::ranges::sort(changed);
    changed.erase(std::unique(changed.begin(), changed.end()), changed.end());
    for (const Vertex piece : changed) {
      if (phase == name) forest.tree[piece] = forest.least[piece].low;
      for (const Vertex ghost : forest.ghosts[piece]) step.send(ghost, {forest.least[piece], {}});
    }
  }

  static Vertex piece_of(Forest<Weight>& forest, Vertex v) {
    return static_cast<Vertex>(forest.pieces.find_set(v));
  }

  static void take(Step& step, const Link<Weight>& link) {
    Forest<Weight>& forest = step.state();
    if (step.block().is_ghost(link.to)) return forest.crossing.push_back(link);
    const Id least =
        std::min(forest.tree[piece_of(forest, link.from)], forest.tree[piece_of(forest, link.to)]);
    forest.pieces.union_set(link.from, link.to);
    forest.tree[piece_of(forest, link.from)] = least;
    forest.taken.push_back(link);
  }

  static void run_kruskal(Step& step) {
    const Block& block = step.block();
    std::vector<Link<Weight>> links;
    const auto collect = [&](const View& view) {
      for (const Edge e : boost::make_iterator_range(edges(view))) {
        const auto [low, high] = std::minmax({step.id(e.source), step.id(e.target)});
        if (e.source < e.target)
          links.push_back({{view.weights<Weight>()[e.index], low, high}, e.source, e.target});
      }
    };
    collect(step.graph());
    if (step.directed()) collect(step.reversed());
    boost::sort::pdqsort(links.begin(), links.end(),
                         [](const auto& a, const auto& b) { return a.key < b.key; });

    Forest<Weight>& forest = step.state();
    forest = {.pieces = Sets{block.size()}, .tree = {block.ids.begin(), block.ids.end()}};
    forest.least.resize(block.size());
    Sets joined{block.size()};
    std::vector<bool> has_undecided(block.size());
    for (const Link<Weight>& link : links) {
      if (joined.find_set(link.from) == joined.find_set(link.to)) continue;
      joined.union_set(link.from, link.to);
      const bool a = has_undecided[piece_of(forest, link.from)];
      const bool b = has_undecided[piece_of(forest, link.to)];
      const bool undecided = block.is_ghost(link.to) || (a && b);
      undecided ? forest.undecided.push_back(link) : take(step, link);
      has_undecided[piece_of(forest, link.from)] = undecided || a || b;
    }
  }

  static auto offer_names(Step& step) {
    Forest<Weight>& forest = step.state();
    forest.ghosts = make_lists<Vertex>(step.block().owned, [&](const auto& add) {
      for (const auto& link : forest.crossing) add(piece_of(forest, link.from), link.to);
    });
    std::vector<Letter<Key<Weight>>> offers;
    for (const auto& link : forest.crossing) {
      const Vertex piece = piece_of(forest, link.from);
      forest.least[piece] = {};
      offers.push_back({piece, {{}, forest.tree[piece]}});
    }
    return offers;
  }

  static void tell_ghosts(Step& step) {
    Forest<Weight>& forest = step.state();
    for (const auto& [ghost, note] : step.inbox()) forest.tree[ghost] = note.key.low;
    if (!step.phase_begins()) return;
    for (const Vertex v : step.graph().boundary()) {
      forest.least[piece_of(forest, v)] = {};
      step.publish(v, {{{}, forest.tree[piece_of(forest, v)]}, {}});
    }
  }

  static auto offer_edges(Step& step) {
    Forest<Weight>& forest = step.state();
    std::vector<Letter<Key<Weight>>> offers;
    std::erase_if(forest.undecided, [&](const Link<Weight>& link) {
      const Vertex a = piece_of(forest, link.from);
      const Vertex b = piece_of(forest, link.to);
      if (forest.tree[a] == forest.tree[b]) return true;
      offers.push_back({a, link.key});
      if (!step.block().is_ghost(b)) offers.push_back({b, link.key});
      return false;
    });
    step.add(offers.size());
    return offers;
  }

  /// Of two trees that chose the same cut edge, each hears of it twice; `hang` allows for that.
  static void join_trees(Step& step) {
    Forest<Weight>& forest = step.state();
    std::vector<Link<Weight>> chosen;
    if (step.phase_begins()) {
      std::ranges::copy_if(forest.undecided, std::back_inserter(chosen),
                           [&](const Link<Weight>& link) {
                             return link.key == forest.least[piece_of(forest, link.from)] ||
                                    link.key == forest.least[piece_of(forest, link.to)];
                           });
    }
    for (const auto& link : chosen) {
      take(step, link);
      if (step.block().is_ghost(link.to)) step.send(link.to, {link.key, step.address(link.from)});
    }
    for (const auto& [v, note] : step.inbox())
      take(step, {note.key, v, step.block().find(note.sender)});
  }

  static void hang(Step& step) {
    Forest<Weight>& forest = step.state();
    std::vector<Letter<Key<Weight>>> stack;
    if (step.phase_begins()) {
      forest.branches =
          make_lists<std::pair<Vertex, Weight>>(step.block().owned, [&](const auto& add) {
            for (const auto& link : forest.crossing) add(link.from, {link.to, link.key.weight});
            for (const auto& link : forest.taken) add(link.from, {link.to, link.key.weight});
            for (const auto& link : forest.taken) add(link.to, {link.from, link.key.weight});
          });
      for (const Vertex v : step.graph().owned()) {
        if (forest.tree[piece_of(forest, v)] == step.id(v)) stack.push_back({v, {}});
      }
    }
    for (const auto& [v, note] : step.inbox()) stack.push_back({v, note.key});
    while (!stack.empty()) {
      const auto [v, up] = stack.back();
      stack.pop_back();
      if (std::exchange(step.values()[v], up).low != no_id) continue;
      for (const auto& [child, weight] : forest.branches[v]) {
        if (step.id(child) == up.low) continue;
        const Key<Weight> down{weight, step.id(v)};
        step.block().is_ghost(child) ? step.send(child, {down, {}})
                                     : stack.push_back({child, down});
      }
    }
  }

  void report(Report<Key<Weight>>& out) const {
    out.column("parent", &Key<Weight>::low);
    out.column("weight",
               [](const Key<Weight>& up) { return up.low == no_id ? Cell{} : to_cell(up.weight); });
    SumOf<Weight> total = 0;
    for (const auto& up : out.values()) total += up.low == no_id ? 0 : up.weight;
    out.fact("trees", std::ranges::count(out.values(), no_id, &Key<Weight>::low));
    out.fact("weight", total);
  }
};

const auto registered = register_program<Msf>("msf", "a minimum spanning forest");

}  // namespace
}  // namespace blockgraph
