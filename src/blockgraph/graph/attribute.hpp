#pragma once

#include <string>
#include <vector>

#include "blockgraph/graph/names.hpp"
#include "blockgraph/graph/types.hpp"

namespace blockgraph {

/// A named value of each vertex or of each edge. Each distinct value is stored once, as text.
struct Attribute {
  std::string name;
  Names values;
  Array<std::uint32_t> codes;  ///< Each row's rank in `values`, or `absent`.
  char decimal_mark = '.';

  /// Empty if the row has no value. A vertex's row is its id; an edge's is `View::row`.
  std::string text(std::size_t row) const;
  std::string text(Id vertex) const { return text(rank(vertex)); }

  /// NaN if the row has no value, or one that is not a number.
  double number(std::size_t row) const;
  double number(Id vertex) const { return number(rank(vertex)); }

  /// A value spelled as number parsers expect, with a point as its decimal mark.
  std::string numeral(std::uint32_t code) const;
};

/// The attribute of that name, in any letter case, or null.
const Attribute* find_attribute(const std::vector<Attribute>& attributes, std::string_view name);

/// Swaps the points and commas of a number that has a decimal comma: "1,5" then reads as a number,
/// and "1.500", where the point would group thousands, does not.
std::string with_decimal_point(std::string_view text);

}  // namespace blockgraph
