// A graph cut into blocks.
#pragma once

#include <map>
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

  /// A vertex cut also gives each edge a block, by row. `block_of` then says which copy of a vertex
  /// owns it.
  std::optional<Buffer<BlockIndex>> block_of_edge;

  /// Set by one who cuts only a part of a graph, as `is_small_world` says of the whole.
  std::optional<bool> small_world;
};

/// What a program reads besides out-edges. Nothing else is built for it.
struct Needs {
  bool direction = true;          ///< False if the answer is the same whichever way edges run.
  bool weights = false;           ///< Present and not negative on every edge.
  bool negative_weights = false;  ///< With `weights`: negative ones are fine.
  bool in_edges = false;
  bool simple = false;      ///< The undirected view without loops or parallel edges.
  bool rows = false;        ///< Each arc's row in the edge table; asking for an attribute sets it.
  bool vertex_cut = false;  ///< True if the program is right where ghosts have arcs too.
  bool pulls = false;       ///< In-edges, but only in a small world, where searches turn round.
  bool sums = false;        ///< With `in_edges`: a layout that makes sums over all of them faster.
};

struct PartitionQuality {
  std::uint64_t cut_edges = 0;
  std::uint64_t boundary_vertices = 0;
  std::uint64_t ghosts = 0;
};

/// What updates have done to a store since it was partitioned.
struct UpdateHistory {
  std::uint64_t updates = 0;
  double vertex_imbalance = 1;  ///< Before the first update.
  double edge_imbalance = 1;
  double cut_share = 0;
};

/// Vouches for arrays that lie in a file, before their first use. Throws if they are damaged.
class Integrity {
 public:
  virtual ~Integrity() = default;
  virtual void check_table() const = 0;
  virtual void check_attribute(const Attribute& attribute) const = 0;
  virtual void check_block(BlockIndex block, const Needs& needs) const = 0;
  virtual void check_extra(const std::string& name) const = 0;

  /// Gives back the memory that the file's pages take. They are read again when they are touched.
  virtual void release_pages() const = 0;

  /// The checksum that the file records for an array, if the array lies in it.
  virtual std::optional<std::uint64_t> recorded_checksum(std::span<const char> bytes) const = 0;
};

struct BlockGraph {
  /// Sizes, ids and the origin are always safe to read here; for the rest, call `table()`.
  Graph graph;
  std::string method;
  std::uint64_t seed = 0;
  PartitionQuality quality;
  WeightSummary weight_summary;
  UpdateHistory history;

  std::vector<Block> blocks;
  Array<std::uint32_t> starts;     ///< How many vertices the blocks before each one own.
  Array<std::uint32_t> positions;  ///< By id: its block's start plus its index there.

  /// Whether degrees are high or many edges are cut. hubs.hpp gives the layout of such a graph.
  bool small_world = false;

  bool vertex_cut = false;
  Array<BlockIndex> block_of_edge;  ///< Under a vertex cut, by row. It is checked with the table.

  /// What was computed from exactly these blocks and is stored with them, such as a query index.
  /// Read one with `extra`. Whatever changes the graph or the partition drops them all.
  std::map<std::string, Array<char>> extras;

  std::shared_ptr<const Integrity> integrity;  ///< Null unless the arrays lie in a store.

  const Graph& table() const;
  const Graph& table_with_attributes() const;
  Address address(Id id) const;
  Assignment assignment() const;

  /// Checks the section against its checksum. One from a store is aligned to 64 bytes.
  std::optional<Array<char>> extra(const std::string& name) const;

  /// How many blocks hold a vertex, as its owner or as a ghost, on average.
  double replication_factor() const;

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
/// Refuses a vertex cut unless `needs` allows one.
void provide(BlockGraph& graph, const Needs& needs);

/// What a store holds: arcs both ways, with any weights.
void provide_for_store(BlockGraph& graph);

/// Throws a `UsageError` unless a program with these needs can run on the vertex cut of `method`.
void check_runs_on_vertex_cut(const std::string& program, const Needs& needs,
                              const std::string& method);

}  // namespace blockgraph
