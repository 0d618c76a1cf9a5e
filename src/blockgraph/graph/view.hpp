// A block as Boost.Graph sees it. `View` models IncidenceGraph, AdjacencyGraph, VertexListGraph and
// EdgeListGraph, and has a vertex index, so Boost's algorithms run on it as they are.
#pragma once

#include <cstring>

#include <boost/graph/graph_traits.hpp>
#include <boost/graph/properties.hpp>
#include <boost/iterator/counting_iterator.hpp>
#include <boost/iterator/iterator_facade.hpp>
#include <boost/property_map/property_map.hpp>
#include <boost/range/irange.hpp>
#include <boost/range/iterator_range_core.hpp>

#include "blockgraph/graph/block.hpp"
#include "blockgraph/support/lanes.hpp"

namespace blockgraph {

/// One arc. An undirected edge is an arc each way.
struct Edge {
  Vertex source = 0;
  Vertex target = 0;
  std::uint32_t index = 0;  ///< Among the arcs of the view that it came from.

  friend bool operator==(const Edge&, const Edge&) = default;
};

/// Walks one vertex's arcs in an array of targets.
template <class Target>
class OutEdgeIterator : public boost::iterator_facade<OutEdgeIterator<Target>, Edge,
                                                      std::forward_iterator_tag, Edge> {
 public:
  OutEdgeIterator() = default;
  OutEdgeIterator(const Target* targets, Vertex source, std::size_t first, std::size_t index)
      : targets_{targets}, first_{first}, index_{index}, source_{source} {}

 private:
  friend class boost::iterator_core_access;
  Edge dereference() const {
    return {source_, targets_[first_ + index_], static_cast<std::uint32_t>(first_ + index_)};
  }
  bool equal(const OutEdgeIterator& other) const { return index_ == other.index_; }
  void increment() { ++index_; }

  const Target* targets_ = nullptr;
  std::size_t first_ = 0;
  std::size_t index_ = 0;  ///< From `first_`, so that a loop over slots has a constant count.
  Vertex source_ = 0;
};

/// Walks all of a block's arcs.
class EdgeIterator
    : public boost::iterator_facade<EdgeIterator, Edge, std::forward_iterator_tag, Edge> {
 public:
  EdgeIterator() = default;
  EdgeIterator(const Adjacency& arcs, std::size_t index)
      : arcs_{&arcs}, index_{static_cast<std::uint32_t>(index)} {
    find_source();
  }

 private:
  friend class boost::iterator_core_access;
  Edge dereference() const { return {source_, arcs_->targets[index_], index_}; }
  bool equal(const EdgeIterator& other) const { return index_ == other.index_; }
  void increment() {
    ++index_;
    find_source();
  }
  void find_source() {
    if (index_ == arcs_->targets.size()) return;
    while (arcs_->offsets[source_ + 1] <= index_) ++source_;
  }

  const Adjacency* arcs_ = nullptr;
  std::uint32_t index_ = 0;
  Vertex source_ = 0;
};

/// The types that Boost.Graph looks for in a graph whose arcs lie in an array of `Target`.
template <class Target>
struct IncidenceTypes {
  using vertex_descriptor = Vertex;
  using edge_descriptor = Edge;
  using out_edge_iterator = OutEdgeIterator<Target>;
  using directed_category = boost::directed_tag;
  using edge_parallel_category = boost::allow_parallel_edge_tag;
  using traversal_category = boost::incidence_graph_tag;
  using degree_size_type = std::uint32_t;

  static Vertex null_vertex() { return UINT32_MAX; }
  friend Vertex source(const Edge& e, const IncidenceTypes& /*graph*/) { return e.source; }
  friend Vertex target(const Edge& e, const IncidenceTypes& /*graph*/) { return e.target; }
};

/// Cheap to copy. It counts the arcs that it hands out, which is a report's `edges_scanned`.
class View : public IncidenceTypes<Vertex> {
 public:
  struct traversal_category : boost::incidence_graph_tag,
                              boost::adjacency_graph_tag,
                              boost::vertex_list_graph_tag,
                              boost::edge_list_graph_tag {};
  using adjacency_iterator = const Vertex*;
  using vertex_iterator = boost::counting_iterator<Vertex>;
  using edge_iterator = EdgeIterator;
  using vertices_size_type = Vertex;
  using edges_size_type = std::size_t;

  View(const Block& block, const Adjacency& arcs, std::uint64_t& scanned)
      : block_{&block},
        arcs_{&arcs},
        offsets_{arcs.offsets.data()},
        targets_{arcs.targets.data()},
        scanned_{&scanned} {}

  const Block& block() const { return *block_; }
  const Adjacency& arcs() const { return *arcs_; }
  void count_scanned(std::uint64_t arcs) const { *scanned_ += arcs; }

  /// Owned vertices and ghosts together.
  Vertex size() const { return block_->size(); }
  bool is_ghost(Vertex v) const { return block_->is_ghost(v); }
  auto owned() const { return boost::irange(Vertex{0}, block_->owned); }
  auto boundary() const { return boost::irange(Vertex{0}, block_->boundary); }
  auto ghosts() const { return boost::irange(block_->owned, size()); }
  /// The owned vertices and, under a vertex cut, the ghosts too.
  auto with_arcs() const { return boost::irange(Vertex{0}, block_->with_arcs()); }

  std::uint32_t degree(Vertex v) const { return offsets_[v + 1] - offsets_[v]; }
  /// An owned vertex's degree in the whole graph. It differs only under a vertex cut.
  std::uint32_t whole_degree(Vertex v) const {
    return arcs_->whole_degrees.empty() ? degree(v) : arcs_->whole_degrees[v];
  }
  std::span<const Vertex> neighbours(Vertex v) const {
    count_scanned(degree(v));
    return {targets_ + offsets_[v], targets_ + offsets_[v + 1]};
  }
  boost::iterator_range<out_edge_iterator> edges_from(Vertex v) const {
    const auto [first, last] = out_edges(v, *this);
    return {first, last};
  }

  /// For programs that ask for weights. `weights<Weight>()[e.index]` is exact and faster.
  double weight(const Edge& e) const { return weight_at(arcs_->weights, e.index); }
  template <class Weight>
  std::span<const Weight> weights() const {
    return std::get<Array<Weight>>(arcs_->weights);
  }

  /// Where the edge's attributes are, for programs that ask for one.
  std::uint32_t row(const Edge& e) const { return arcs_->rows[e.index]; }

  friend std::pair<out_edge_iterator, out_edge_iterator> out_edges(Vertex v, const View& g) {
    const std::uint32_t first = g.offsets_[v];
    const std::uint32_t last = g.offsets_[v + 1];
    g.count_scanned(last - first);
    return {{g.targets_, v, 0, first}, {g.targets_, v, 0, last}};
  }
  friend std::uint32_t out_degree(Vertex v, const View& g) { return g.degree(v); }
  friend std::pair<const Vertex*, const Vertex*> adjacent_vertices(Vertex v, const View& g) {
    const auto all = g.neighbours(v);
    return {all.data(), all.data() + all.size()};
  }
  friend std::pair<vertex_iterator, vertex_iterator> vertices(const View& g) {
    return {vertex_iterator{0}, vertex_iterator{g.size()}};
  }
  friend Vertex num_vertices(const View& g) { return g.size(); }
  friend std::pair<EdgeIterator, EdgeIterator> edges(const View& g) {
    g.count_scanned(num_edges(g));
    return {{*g.arcs_, 0}, {*g.arcs_, num_edges(g)}};
  }
  friend std::size_t num_edges(const View& g) { return g.arcs_->targets.size(); }

 private:
  const Block* block_;
  const Adjacency* arcs_;
  const std::uint32_t* offsets_;
  const Vertex* targets_;
  std::uint64_t* scanned_;
};

template <std::uint32_t Width>
using SlotRow = Lanes<std::uint16_t, Width>;

/// A block's padded slots, as an IncidenceGraph in which every owned vertex has `Width` arcs.
template <std::uint32_t Width>
struct SlotView : IncidenceTypes<std::uint16_t> {
  static constexpr std::uint32_t width = Width;
  const std::uint16_t* slots;

  explicit SlotView(const View& view) : slots{view.arcs().slots.data()} {}

  SlotRow<Width> row(std::size_t v) const {
    SlotRow<Width> all;
    std::memcpy(&all, slots + v * Width, sizeof all);
    return all;
  }

  friend std::pair<out_edge_iterator, out_edge_iterator> out_edges(Vertex v, const SlotView& g) {
    return {{g.slots, v, std::size_t{v} * Width, 0}, {g.slots, v, std::size_t{v} * Width, Width}};
  }
  friend std::uint32_t out_degree(Vertex /*v*/, const SlotView& /*g*/) { return Width; }
};

/// Boost's `edge_weight` property map of a view.
struct WeightMap {
  using key_type = Edge;
  using value_type = double;
  using reference = double;
  using category = boost::readable_property_map_tag;
  const Weights* weights;

  friend double get(const WeightMap& map, const Edge& e) {
    return weight_at(*map.weights, e.index);
  }
};

using IndexMap = boost::typed_identity_property_map<Vertex>;

inline IndexMap get(boost::vertex_index_t /*tag*/, const View& /*graph*/) { return {}; }
inline Vertex get(boost::vertex_index_t /*tag*/, const View& /*graph*/, Vertex v) { return v; }
inline WeightMap get(boost::edge_weight_t /*tag*/, const View& g) { return {&g.arcs().weights}; }

/// A Boost property map over an array with an element for each vertex.
template <class Items>
auto vertex_map(Items& items) {
  return boost::make_iterator_property_map(std::data(items), IndexMap{});
}

}  // namespace blockgraph

template <>
struct boost::property_map<blockgraph::View, boost::vertex_index_t> {
  using type = blockgraph::IndexMap;
  using const_type = type;
};

template <>
struct boost::property_map<blockgraph::View, boost::edge_weight_t> {
  using type = blockgraph::WeightMap;
  using const_type = type;
};
