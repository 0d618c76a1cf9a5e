// From files, a store or a recipe to blocks.
#pragma once

#include <functional>

#include "blockgraph/graph/block_graph.hpp"
#include "blockgraph/graph/shard.hpp"
#include "blockgraph/io/generate.hpp"
#include "blockgraph/io/read_graph.hpp"
#include "blockgraph/partitioner.hpp"

namespace blockgraph {

/// How to take a graph, beyond reading it.
struct GraphOptions {
  std::optional<bool> directed;     ///< Overrides what the file declares.
  std::vector<std::string> filter;  ///< Conditions, as filter.hpp describes.
  bool simplify = false;
  ReadOptions read;
};

struct GraphSource {
  Paths paths;
  std::optional<Recipe> recipe;  ///< In place of paths.
  GraphOptions options;
};

/// Whatever is unset is chosen from the graph or, for a store, stays as it was stored.
struct PartitionOptions {
  std::string method;
  BlockIndex blocks = 0;
  std::optional<std::uint64_t> seed;
  unsigned workers = 0;  ///< That a chosen block count should suit. Zero for the cores available.
  PartitionInputs inputs;
  std::optional<Partitioner>
      partitioner;  ///< One that need not be registered, in place of `method`.
};

/// The partitioner that the options name or, by its inputs, imply. Throws a `UsageError` if it
/// lacks an input, or is given one that it would not read.
Partitioner partitioner_for(const PartitionOptions& options);

/// For those who load and partition apart: the first adds the attributes that the partitioner
/// reads, and the second any file of coordinates that lies beside the graph.
GraphOptions for_partitioner(GraphOptions wanted, const PartitionOptions& options);
PartitionOptions with_coordinates(PartitionOptions options, const GraphSource& source);

Graph load(const GraphSource& source);
inline Graph load(const std::filesystem::path& path, const GraphOptions& options = {}) {
  return load(GraphSource{{path}, {}, options});
}

BlockGraph partition(Graph graph, const PartitionOptions& options = {});

struct Prepared {
  BlockGraph graph;
  double load_seconds = 0;
  double partition_seconds = 0;
  std::unique_ptr<Shard> shard;  ///< If set, only this can build the graph's arcs.
};

/// Loads and partitions; a store's blocks are used as they lie whenever the options allow.
/// `vet` sees the graph before it is partitioned, to refuse it early or to drop what is not needed.
Prepared prepare(const GraphSource& source, const PartitionOptions& options,
                 const std::function<void(Graph&)>& vet = {});

/// The same for one of several ranks, which reads only its share of a text. Where the format or the
/// partitioner needs the whole graph, each rank prepares the whole, and the graph has a note of it.
Prepared prepare_share(const GraphSource& source, PartitionOptions options,
                       const std::function<void(Graph&)>& vet, Ranks& ranks);

bool is_store(const GraphSource& source);

}  // namespace blockgraph
