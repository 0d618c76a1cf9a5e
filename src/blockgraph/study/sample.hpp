// Small graphs that are like a large one, for pilot runs.
#pragma once

#include "blockgraph/graph/graph.hpp"
#include "blockgraph/graph/grouping.hpp"

namespace blockgraph {

/// By rank, whichever way edges run.
using Neighbours = Groups<std::uint32_t>;

Neighbours neighbours_of(const Graph& graph);

/// The first of greatest degree. There must be a vertex.
std::uint32_t busiest_vertex(const Neighbours& neighbours);

struct Walk {
  std::vector<std::uint32_t> order;  ///< The vertices that were reached, nearest first.
  std::vector<std::uint32_t> hops;
};

Walk walk_from(const Neighbours& neighbours, const std::vector<std::uint32_t>& roots);

/// Samples of a graph of long paths, such as a road map, are balls around the roots. In a small
/// world a ball would be the dense core, so samples grow by random runs of ids, and each edge that
/// leaves one takes the target of an edge that enters it: degrees stay much as they were.
class Sampler {
 public:
  /// Every sample has the roots.
  Sampler(const Graph& graph, const std::vector<std::uint32_t>& roots);

  /// About that share of the edges, with their ids, weights and attributes.
  Graph sample(double share) const;

 private:
  const Graph& graph_;
  std::size_t roots_;
  bool is_small_world_ = false;
  std::vector<std::uint32_t> order_;  ///< In which vertices join.
  std::vector<std::uint64_t> ends_;   ///< The sum of degrees up to each of those.
};

}  // namespace blockgraph
