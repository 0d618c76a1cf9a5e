// One block's part of a minimum spanning forest.
//
// Kruskal's method over boost::disjoint_sets rules out every edge that closes a cycle in the block,
// and takes every edge that is surely the lightest to leave a piece. The rest stay undecided.
#pragma once

#include <boost/pending/disjoint_sets.hpp>
#include <boost/sort/pdqsort/pdqsort.hpp>

#include "blockgraph/program.hpp"

namespace blockgraph {

/// Puts all edges in one order, so that the forest is unique.
template <class Weight>
struct EdgeKey {
  Weight weight = unreached<Weight>;
  Id low = no_id;
  Id high = no_id;

  std::uint64_t ends() const { return std::uint64_t{rank(low)} << 32 | rank(high); }
  friend bool operator==(const EdgeKey&, const EdgeKey&) = default;
  friend bool operator<(const EdgeKey& a, const EdgeKey& b) {
    return (a.weight < b.weight) | ((a.weight == b.weight) & (a.ends() < b.ends()));
  }
};

template <class Weight>
class BlockForest {
 public:
  struct Link {
    EdgeKey<Weight> key;
    Vertex from = 0;
    Vertex to = 0;  ///< The ghost, if either end is one.
  };

  std::vector<Link> undecided;
  std::vector<Link> crossing;  ///< The cut edges that have been taken.

  BlockForest() = default;
  explicit BlockForest(const BlockStep& step)
      : owned_{step.block().owned},
        pieces_{step.block().size()},
        trees_{step.block().ids.begin(), step.block().ids.end()} {
    Sets joined{step.block().size()};
    std::vector<bool> has_undecided(step.block().size());
    const auto closes_cycle = [&](const Link& link) {
      return joined.find_set(link.from) == joined.find_set(link.to);
    };
    const auto lighter = [](const Link& a, const Link& b) { return a.key < b.key; };
    Buffer<Link> links = all_links(step);
    // In a dense block the lightest edges join nearly everything, so most need never be sorted.
    for (std::size_t batch = step.block().size(); !links.empty(); batch *= 2) {
      Link* const heavy = links.size() <= 3 * batch ? links.end() : links.begin() + batch;
      std::nth_element(links.begin(), heavy, links.end(), lighter);
      boost::sort::pdqsort_branchless(links.begin(), heavy, lighter);
      for (const Link& link : std::span{links.begin(), heavy}) {
        if (closes_cycle(link)) continue;
        joined.union_set(link.from, link.to);
        const bool a = has_undecided[piece(link.from)];
        const bool b = has_undecided[piece(link.to)];
        const bool waits = link.to >= owned_ || (a && b);
        waits ? undecided.push_back(link) : take(link);
        has_undecided[piece(link.from)] = waits || a || b;
      }
      Link* kept = links.begin();
      for (const Link& link : std::span{heavy, links.end()}) {
        if (!closes_cycle(link)) *kept++ = link;
      }
      links.resize(static_cast<std::size_t>(kept - links.begin()));
    }
  }

  /// What taken edges join inside the block. A ghost is a piece of its own.
  Vertex piece(Vertex v) { return static_cast<Vertex>(pieces_.find_set(v)); }

  /// The least id known in the vertex's tree.
  Id& tree(Vertex v) { return trees_[piece(v)]; }

  void take(const Link& link) {
    if (link.to >= owned_) return crossing.push_back(link);
    const Id least = std::min(tree(link.from), tree(link.to));
    pieces_.union_set(link.from, link.to);
    tree(link.from) = least;
    inner_.push_back(link);
  }

  /// Each owned vertex's neighbours in the forest, with their weights.
  Lists<std::pair<Vertex, Weight>> branches() const {
    return make_lists<std::pair<Vertex, Weight>>(owned_, [&](const auto& add) {
      for (const Link& link : crossing) add(link.from, {link.to, link.key.weight});
      for (const Link& link : inner_) add(link.from, {link.to, link.key.weight});
      for (const Link& link : inner_) add(link.to, {link.from, link.key.weight});
    });
  }

  auto fields() { return std::tie(undecided, crossing, owned_, pieces_, trees_, inner_); }

 private:
  using Sets = boost::disjoint_sets_with_storage<IndexMap, IndexMap, boost::find_with_path_halving>;

  /// Boost's sets, with their arrays listed for checkpoints.
  struct Pieces : Sets {
    using Sets::Sets;
    auto fields() { return std::tie(this->rank, this->parent); }
  };

  static Buffer<Link> all_links(const BlockStep& step) {
    Buffer<Link> links;
    const auto collect = [&](const View& view) {
      for (const Edge e : boost::make_iterator_range(edges(view))) {
        if (e.source >= e.target) continue;
        const auto [low, high] = std::minmax({step.id(e.source), step.id(e.target)});
        links.push_back({{view.weights<Weight>()[e.index], low, high}, e.source, e.target});
      }
    };
    collect(step.graph());
    if (step.directed()) collect(step.reversed());
    return links;
  }

  Vertex owned_ = 0;
  Pieces pieces_;
  std::vector<Id> trees_;
  std::vector<Link> inner_;
};

}  // namespace blockgraph
