// A whole graph as a table of edges, before it is cut into blocks. Copies share their arrays.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "blockgraph/graph/attribute.hpp"
#include "blockgraph/graph/names.hpp"
#include "blockgraph/graph/types.hpp"
#include "blockgraph/graph/weights.hpp"

namespace blockgraph {

enum class Direction : std::uint8_t { undeclared, directed, undirected };

/// What is known of a graph's source, for summaries and messages.
struct Origin {
  std::string name;                       ///< The file, or a description.
  std::string direction_reason;           ///< What declared the direction.
  std::vector<std::string> detected;      ///< The format and the columns, as they were understood.
  std::vector<std::string> notes;         ///< What every summary mentions, such as skipped rows.
  std::vector<std::string> edge_columns;  ///< Every attribute on offer, whether kept or not.
  std::vector<std::string> vertex_columns;
};

/// A weight that some programs cannot use.
struct WeightFlaw {
  std::uint64_t edge = 0;
  std::string description;  ///< The file, the line and what stood there. Empty if there is no flaw.
};

struct Graph {
  Names ids;
  Array<Id> sources;
  Array<Id> targets;

  std::string weight_name;  ///< Empty if the graph has no weights.
  Weights weights;
  WeightFlaw first_missing_weight;
  WeightFlaw first_negative_weight;

  std::vector<Attribute> edge_attributes;
  std::vector<Attribute> vertex_attributes;

  Direction direction = Direction::undeclared;
  bool simplified = false;

  /// How many rows at the table's end are the way back of an earlier row, so that an undirected
  /// reading leaves them out. Unknown until `fold_mirrors` has run.
  std::optional<std::uint32_t> mirrors;

  Origin origin;
  std::size_t forgotten_edges = 0;

  bool directed() const { return direction == Direction::directed; }
  bool weighted() const { return !weight_name.empty(); }
  std::uint32_t vertex_count() const { return ids.count; }

  /// The edges are the first this many rows.
  std::size_t edge_count() const {
    return forgotten_edges + sources.size() - (directed() ? 0 : mirrors.value_or(0));
  }

  /// Frees the table, once blocks hold all that will be read. Only the count stays.
  void forget_table();

  /// "edge 'a' to 'b'", for messages.
  std::string describe_edge(std::size_t row) const;
};

/// Moves a flaw to its row's place in `rows`, or forgets it if the row is not there.
void follow(WeightFlaw& flaw, std::span<const std::uint32_t> rows);

/// Keeps the listed rows of the edge table, in the order listed.
void select_edges(Graph& graph, std::span<const std::uint32_t> rows);

/// Keeps the listed vertices, in ascending order. No edge may touch another.
void select_vertices(Graph& graph, std::span<const std::uint32_t> ranks);

/// Makes an edge attribute the weight.
void choose_weight(Graph& graph, const Attribute& attribute);

}  // namespace blockgraph
