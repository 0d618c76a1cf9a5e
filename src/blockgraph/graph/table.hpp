// A run's answer: columns with a cell for each vertex, and a few facts about the whole graph.
#pragma once

#include <any>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "blockgraph/graph/names.hpp"
#include "blockgraph/graph/types.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/numbers.hpp"

namespace blockgraph {

/// Nothing, an integer, a real (infinite for "unreached"), a vertex, or text.
using Cell = std::variant<std::monostate, Int128, double, Id, std::string>;

struct Column {
  std::string name;
  std::function<Cell(Id)> cell;
  bool counts_hops = false;  ///< Graphalytics spells "unreached" differently for hops.
};

struct Fact {
  std::string name;
  Cell value;
};

struct Table {
  Names ids;
  std::vector<Column> columns;
  std::vector<Fact> facts;
  std::optional<std::vector<Id>> chosen_rows;  ///< If set, only these are written, in this order.
  double tolerance = 0;  ///< How far the reals of a column may be from exact, summed over its rows.
  std::any typed_values;

  std::size_t row_count() const { return chosen_rows ? chosen_rows->size() : ids.count; }
  Id row(std::size_t i) const { return chosen_rows ? (*chosen_rows)[i] : id_at(i); }

  /// These take the first column if none is named, and throw for an unknown name.
  const Column& column(std::string_view name = {}) const;
  Cell at(std::string_view vertex, std::string_view column = {}) const;
  std::string text(std::string_view vertex, std::string_view column = {}) const;
  double number(std::string_view vertex, std::string_view column = {}) const;
  const Cell& fact(std::string_view name) const;

  /// The program's own values, by id.
  template <class Value>
  std::span<const Value> values() const {
    const auto* all = std::any_cast<Array<Value>>(&typed_values);
    if (all == nullptr) throw UsageError{"values<T>() needs the program's own Value type as T"};
    return *all;
  }
};

/// Appends a cell as result files show it. Reals take the shortest form that reads back exactly.
void append_cell(Buffer<char>& out, const Cell& cell, const Names& ids);
std::string cell_text(const Cell& cell, const Names& ids);

/// NaN for a cell that is not a number.
double cell_number(const Cell& cell);

/// Describes the first way in which `found` departs from the columns and facts of `expected`.
/// Reals may differ by a relative 1e-9, or by the two tables' tolerances.
std::optional<std::string> first_difference(const Table& expected, const Table& found);

}  // namespace blockgraph
