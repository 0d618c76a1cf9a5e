// What a sample shows of any table: its separator, its rows, and how it writes numbers.
#pragma once

#include <functional>

#include "blockgraph/io/edge_sink.hpp"
#include "blockgraph/io/formats/column_names.hpp"
#include "blockgraph/io/formats/preamble.hpp"

namespace blockgraph {

struct SampleRow {
  Cells cells;
  std::uint64_t line = 0;
  std::string text;

  const std::string& operator[](std::size_t column) const;
};

inline constexpr std::string_view table_comment_marks = "#%";

/// A title may take this many rows above the header.
inline constexpr std::size_t most_title_rows = 20;

struct TableShape {
  Dialect dialect;
  std::vector<SampleRow> rows;

  /// Whether a column's numbers, from row `first` on, have a comma that cannot group thousands.
  bool has_decimal_comma(std::size_t column, std::size_t first) const;

  /// Whether there are rows from `first` on, and all start with a number.
  bool starts_with_numbers(std::size_t first) const;

  /// For a table with a number in each row of data: how many rows its title and header take.
  std::size_t heading_rows(const std::function<bool(const Cells&)>& is_known_header) const;

  /// Tells the dialect that rows of `width` cells start at row `first`, so that it does not drop
  /// one that looks like a comment.
  void expect_rows(std::size_t first, std::size_t width, bool has_header);

  /// Moves the input to row `first`.
  void skip_to(std::size_t first, Input& input) const;
  /// Moves the input to row `first`, the first of data. Notes the title above row `top`.
  void skip_to(std::size_t top, std::size_t first, Input& input, EdgeSink& sink) const;
};

TableShape sample_table(Input& input, const ReadOptions& options, const Preamble& preamble);

/// A comma, semicolon, tab or bar; or a space, for fields between blanks.
char detect_separator(const std::string& sample);

std::string separator_name(char separator);

/// Whether the text is a number, with either decimal mark.
bool is_numeric(std::string_view text);

}  // namespace blockgraph
