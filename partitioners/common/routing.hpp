// Partitioners that route by a small table, with no map for each vertex, so that readers who each
// hold a share of a graph can agree on it while loading:
//
//   1. each reader makes a `Summary` of its share, with `Router::summarize`;
//   2. the summaries are added up, in any order;
//   3. `Router::tabulate` makes the same `RouteTable` of the sum wherever it runs.
//
// Summaries and tables can be encoded. Shares may have vertices in common, but no edge.
#pragma once

#include "blockgraph/partitioner.hpp"

namespace blockgraph {

/// Sorts names into buckets: by hash or, if there are `splits`, by the order of ids.
struct Buckets {
  std::uint32_t count = 1;
  std::uint64_t seed = 1;
  std::vector<std::string> splits;  ///< Where each bucket after the first starts.
  bool by_value = false;            ///< Whether all names are integers.

  std::uint32_t of(std::string_view name) const;
  Buffer<std::uint32_t> of_each(const Names& names) const;
};

struct RouteTable {
  BlockIndex blocks = 1;
  Buckets buckets;
  std::vector<BlockIndex> block_of_bucket;  ///< If empty, each bucket is a block.

  BlockIndex route(std::string_view name) const { return block_of(buckets.of(name)); }
  BlockIndex block_of(std::uint32_t bucket) const {
    return block_of_bucket.empty() ? bucket : block_of_bucket[bucket];
  }
  Assignment assign(const Names& names) const;
};

/// The distinct names of least hash, which are a uniform sample however the names were shared out.
struct NameSample {
  std::uint64_t limit = 0;
  std::uint64_t seed = 1;
  bool by_value = true;
  std::vector<std::string> names;  ///< In the order of ids.
};

NameSample sample_names(const Names& names, std::uint64_t limit, std::uint64_t seed);

/// How many edges join two groups of buckets, either way.
struct Tie {
  std::uint32_t low;
  std::uint32_t high;
  std::uint64_t edges;
};

struct Summary {
  NameSample sample;
  std::vector<std::vector<std::uint64_t>> arcs;  ///< By reader, then by the bucket that they leave.
  std::vector<Tie> ties;                         ///< Ascending.
};

Summary operator+(Summary a, const Summary& b);

/// The same for every reader.
struct RoutePlan {
  BlockIndex blocks = 1;
  unsigned readers = 1;  ///< Block `b` will be held by reader `b % readers`.
  std::uint64_t seed = 1;

  /// For a router that `uses_buckets`, in place of hashes: the buckets of the table that `sample`
  /// makes for `bucket_count(plan)` blocks.
  std::optional<Buckets> ranges;
};

std::uint32_t bucket_count(const RoutePlan& plan);
Buckets buckets_of(const RoutePlan& plan);

/// What one reader holds: the graph's ids, and some rows of its table.
struct Share {
  const Graph& graph;
  unsigned reader = 0;
  std::size_t first_row = 0;
  std::size_t last_row = graph.edge_count();
};

struct Router {
  Summary (*summarize)(const Share&, const RoutePlan&);
  RouteTable (*tabulate)(const Summary&, const RoutePlan&);
  bool uses_buckets = false;
};

/// On one machine, where each worker stands for the reader of an equal run of rows.
Partitioner routed_partitioner(std::string name, std::string summary, const Router& router);

/// `range` needs no table, but it does need ranks among all ids.
inline BlockIndex range_block(std::uint64_t rank, std::uint64_t vertices, BlockIndex blocks) {
  return static_cast<BlockIndex>(rank * blocks / vertices);
}

}  // namespace blockgraph
