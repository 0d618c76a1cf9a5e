// What the author of a partitioner includes. docs/partitioning.md is the manual.
#pragma once

#include <filesystem>
#include <functional>

#include "blockgraph/graph/block_graph.hpp"
#include "blockgraph/program/registry.hpp"
#include "blockgraph/support/ranks.hpp"

namespace blockgraph {

/// What only some methods read.
struct PartitionInputs {
  std::filesystem::path file;         ///< Blocks that another tool chose.
  std::filesystem::path coordinates;  ///< A DIMACS `.co` file.
  std::vector<std::string> axes;      ///< Vertex attributes, which the graph then has.
  bool range_buckets = false;         ///< Buckets are runs of ids, not hashes.

  friend bool operator==(const PartitionInputs&, const PartitionInputs&) = default;
};

struct PartitionRequest {
  const Graph& graph;
  BlockIndex blocks = 0;  ///< Zero lets the partitioner choose.
  unsigned workers = 1;   ///< A chosen count is a multiple of this.
  std::uint64_t seed = 1;
  PartitionInputs inputs;

  /// If set, the graph has every id but only this rank's run of the edges, and every rank must come
  /// to the same answer.
  Ranks* ranks = nullptr;
};

struct Router;

struct Partitioner {
  std::string name;
  std::string summary;

  /// The same request must always give the same answer.
  std::function<Assignment(const PartitionRequest&)> assign;

  bool vertex_cut = false;  ///< Whether it gives edges their blocks too.
  bool reads_file = false;  ///< Jobs refuse an input that the method would ignore.
  bool reads_coordinates = false;
  std::vector<std::string> attributes;  ///< The vertex attributes that it reads, if they are there.
  bool takes_shares = false;            ///< Whether it can be given a request with `ranks`.
  const Router* router = nullptr;       ///< For a method that routes by a small table.
};

inline constexpr const char* default_partitioner = "metis";

/// Call it from a constant at namespace scope. A later one of the same name replaces the earlier.
Registration register_partitioner(Partitioner partitioner);

/// By name.
std::vector<Partitioner> registered_partitioners();
std::vector<std::string> partitioner_names();

/// An empty name is the default's. Throws a `UsageError` that suggests the nearest name; `place`
/// starts its message.
Partitioner find_partitioner(const std::string& name, const std::string& place = {});

/// Runs the partitioner, and throws a `RunError` unless its answer fits the request.
Assignment checked_assignment(const Partitioner& partitioner, const PartitionRequest& request);

/// The count asked for, or one that suits the graph. Blocks that fit a core's cache suit a graph
/// that cuts well; elsewhere more blocks only multiply ghosts, so each worker gets one.
BlockIndex block_count(const PartitionRequest& request, bool cuts_well);

/// The vertices of a block that fits a core's cache.
inline constexpr std::size_t small_block = 16384;

/// A graph cuts well if small blocks would cut no more than this share of its edges.
inline constexpr double tolerable_cut = 0.15;

}  // namespace blockgraph
