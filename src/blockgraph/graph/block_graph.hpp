// A graph cut into blocks.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "blockgraph/graph/block.hpp"
#include "blockgraph/graph/graph.hpp"

namespace blockgraph {

/// The block of each vertex, by id.
struct Assignment {
  BlockIndex blocks = 1;
  Buffer<BlockIndex> block_of;
};

/// What a program reads besides out-edges. Nothing else is built for it.
struct Needs {
  bool direction = true;          ///< False if the answer is the same whichever way edges run.
  bool weights = false;           ///< Present and not negative on every edge.
  bool negative_weights = false;  ///< With `weights`: negative ones are fine.
  bool in_edges = false;
  bool simple = false;  ///< The undirected view without loops or parallel edges.
  bool rows = false;    ///< Each arc's row in the edge table; asking for an attribute sets it.
};

struct PartitionQuality {
  std::uint64_t cut_edges = 0;
  std::uint64_t boundary_vertices = 0;
  std::uint64_t ghosts = 0;
};

/// Vouches for arrays that lie in a file, before their first use. Throws if they are damaged.
class Integrity {
 public:
  virtual ~Integrity() = default;
  virtual void check_table() const = 0;
  virtual void check_attribute(const Attribute& attribute) const = 0;
  virtual void check_block(BlockIndex block, const Needs& needs) const = 0;
};

struct BlockGraph {
  /// Sizes, ids and the origin are always safe to read here; for the rest, call `table()`.
  Graph graph;
  std::string method;
  std::uint64_t seed = 0;
  PartitionQuality quality;
  WeightSummary weight_summary;

  std::vector<Block> blocks;
  Array<std::uint32_t> starts;     ///< How many vertices the blocks before each one own.
  Array<std::uint32_t> positions;  ///< By id: its block's start plus its index there.

  std::shared_ptr<const Integrity> integrity;  ///< Null unless the arrays lie in a store.

  const Graph& table() const;
  Address address(Id id) const;
  Assignment assignment() const;

  /// The largest block over the mean.
  double vertex_imbalance() const {
    return imbalance([](const Block& block) { return std::size_t{block.owned}; });
  }
  double edge_imbalance() const {
    return imbalance([](const Block& block) { return block.out.targets.size(); });
  }

 private:
  double imbalance(std::size_t (*size_of)(const Block&)) const;
};

/// Finds each block's vertices and ghosts. Arcs come later, from `provide`.
BlockGraph cut_into_blocks(Graph graph, const Assignment& assignment, std::string method);

/// Builds whatever the blocks lack of out-edges and `needs`. Not safe beside a run on this graph.
void provide(BlockGraph& graph, const Needs& needs);

}  // namespace blockgraph
