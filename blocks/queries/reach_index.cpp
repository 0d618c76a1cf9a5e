// The index's parts are each vertex's component; the sources and targets of the edges between
// components; and each component's block and label.
#include "blocks/queries/reach_index.hpp"

#include <ranges>

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/depth_first_search.hpp>
#include <boost/sort/pdqsort/pdqsort.hpp>

namespace blockgraph {
namespace {

using Arc = std::pair<std::uint32_t, std::uint32_t>;
using Acyclic =
    boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                       boost::no_property, std::uint32_t, std::uint32_t>;

struct Labeller : boost::default_dfs_visitor {
  std::vector<ReachLabel>* labels;
  std::vector<std::uint32_t>* finished;

  void discover_vertex(std::uint32_t v, const Acyclic& /*graph*/) const {
    (*labels)[v].least_below = static_cast<std::uint32_t>(finished->size());
  }
  void finish_vertex(std::uint32_t v, const Acyclic& graph) const {
    ReachLabel& label = (*labels)[v];
    label.least_reached = label.order = static_cast<std::uint32_t>(finished->size());
    finished->push_back(v);
    for (const auto next : boost::make_iterator_range(adjacent_vertices(v, graph))) {
      label.least_reached = std::min(label.least_reached, (*labels)[next].least_reached);
    }
  }
};

/// A depth-first order cannot be shared out, so this part is serial. `arcs` are sorted.
std::vector<ReachLabel> label_components(const std::vector<Arc>& arcs, std::uint32_t count) {
  const Acyclic graph{boost::edges_are_sorted, arcs.begin(), arcs.end(), count};
  std::vector<bool> is_entered(count);
  for (const Arc& arc : arcs) is_entered[arc.second] = true;
  std::vector<ReachLabel> labels(count);
  std::vector<std::uint32_t> finished;
  std::vector<boost::default_color_type> colours(count, boost::white_color);
  for (std::uint32_t root = 0; root < count; ++root) {
    if (!is_entered[root])
      boost::depth_first_visit(graph, root, Labeller{{}, &labels, &finished}, colours.data());
  }
  for (const auto v : std::views::reverse(finished)) {
    for (const auto next : boost::make_iterator_range(adjacent_vertices(v, graph))) {
      labels[next].level = std::max(labels[next].level, labels[v].level + 1);
    }
  }
  return labels;
}

Index build_index(QuerySetup& setup) {
  const BlockGraph& blocks = *setup.graph();
  Params none{{}, &blocks};
  const Table strong = setup.run(find_program("scc").make(none));

  // A component is named by its least id, so it is numbered before its other vertices come.
  std::vector<Id> components(blocks.graph.vertex_count());
  std::vector<BlockIndex> block_of;
  for (std::size_t v = 0; v < components.size(); ++v) {
    const Id least = std::get<Id>(strong.columns.front().cell(id_at(v)));
    components[v] = rank(least) == v ? id_at(block_of.size()) : components[rank(least)];
    if (rank(least) == v) block_of.push_back(blocks.address(least).block);
  }
  const Graph& graph = blocks.table();
  std::vector<Arc> arcs;
  for (std::size_t row = 0; row < graph.edge_count(); ++row) {
    const Arc arc{rank(components[rank(graph.sources[row])]),
                  rank(components[rank(graph.targets[row])])};
    if (arc.first != arc.second) arcs.push_back(arc);
  }
  boost::sort::pdqsort(arcs.begin(), arcs.end());
  arcs.erase(std::unique(arcs.begin(), arcs.end()), arcs.end());

  Index index;
  index.add(components);
  for (const auto end : {&Arc::first, &Arc::second}) {
    Buffer<Id> ends;
    for (const Arc& arc : arcs) ends.push_back(id_at(arc.*end));
    index.add(std::move(ends));
  }
  index.add(block_of);
  index.add(label_components(arcs, static_cast<std::uint32_t>(block_of.size())));
  return index;
}

}  // namespace

ReachIndex::ReachIndex(QuerySetup& setup)
    : index_{setup.index(key(), [&] { return build_index(setup); })},
      components_{index_.part<Id>(0)},
      labels_{index_.part<ReachLabel>(4)} {
  const auto owner = std::make_shared<Index>(index_);
  const auto count = static_cast<std::uint32_t>(labels_.size());
  Graph graph{.ids = {count},
              .sources = {index_.part<Id>(1), owner},
              .targets = {index_.part<Id>(2), owner},
              .direction = Direction::directed};
  Assignment assignment{static_cast<BlockIndex>(setup.graph()->blocks.size())};
  assignment.block_of.append(index_.part<BlockIndex>(3));

  for (const std::size_t part : {0, 1, 2}) {
    Index::require(
        std::ranges::all_of(index_.part<Id>(part), [&](Id id) { return rank(id) < count; }));
  }
  Index::require(components_.size() == setup.graph()->graph.vertex_count() &&
                 graph.sources.size() == graph.targets.size() &&
                 assignment.block_of.size() == count &&
                 std::ranges::all_of(assignment.block_of,
                                     [&](BlockIndex block) { return block < assignment.blocks; }));
  condensed_ =
      std::make_shared<BlockGraph>(cut_into_blocks(std::move(graph), assignment, "condensed"));
  setup.stand_in = condensed_;
}

}  // namespace blockgraph
