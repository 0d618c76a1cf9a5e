// Conditions on attributes, such as `label == road` or `age >= 18`.
#pragma once

#include <string>
#include <vector>

#include "blockgraph/graph/graph.hpp"

namespace blockgraph {

struct Condition {
  enum class Scope { either, edge, vertex };
  enum class Test { equal, unequal, less, at_most, greater, at_least };

  Scope scope = Scope::either;  ///< `either` lets the attribute's name decide.
  std::string attribute;
  Test test = Test::equal;
  std::vector<std::string> values;  ///< Several only for `in` and `not in`.
};

/// Reads conditions joined by `and`. Each is `[edge.|vertex.]NAME OP VALUE`, where OP is one of
/// == != < <= > >=, or `NAME [not] in (VALUE, ...)`. Quotes protect a name or a value.
std::vector<Condition> parse_conditions(std::string_view text);

/// Keeps the vertices and edges that meet every condition. A row with no value meets only `!=` and
/// `not in`. An edge goes with either of its ends. Returns the old ranks of the vertices that stay.
Buffer<std::uint32_t> apply_filter(Graph& graph, const std::vector<Condition>& conditions);

}  // namespace blockgraph
