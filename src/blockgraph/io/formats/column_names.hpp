// What the names of columns mean, as Gephi, Neo4j, Neptune, pandas and people write them.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace blockgraph {

using Cells = std::vector<std::string>;

struct EndColumns {
  std::size_t source = 0;
  std::size_t target = 1;
  bool certain = false;  ///< False for names that could as well be ids, such as `n1` and `n2`.
};

std::optional<EndColumns> end_columns(const Cells& names);
std::optional<std::size_t> id_column(const Cells& names);

/// Whether a column of this name holds one end of an edge, as `source` and `to` do.
bool names_an_end(const std::string& name);

/// The column called `chosen` or, if that is empty, `weight` or its one synonym, such as `cost`.
std::optional<std::size_t> weight_column(const Cells& names, const std::string& chosen);

/// By name in any letter case, or by position from 1.
std::optional<std::size_t> named_column(const Cells& names, const std::string& name);

/// Whether a column of this name describes an edge, and so cannot be one of its ends.
bool describes_edge(const std::string& name);

/// Whether the name is one of Neo4j's or Neptune's, whose edges are directed.
bool implies_direction(const std::string& name);

/// `Person` in Neo4j's `:START_ID(Person)`.
std::string id_space(const std::string& name);

/// Without a type such as `:int`. Every tool's word for a label becomes `label`.
std::string attribute_name(const std::string& name);

}  // namespace blockgraph
