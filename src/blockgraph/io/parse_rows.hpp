// Drives the tokenizer over an input on all cores. Chunks reach the sink in the file's order, so
// the graph, and the first error, are the same on any machine.
#pragma once

#include <functional>

#include "blockgraph/io/edge_sink.hpp"

namespace blockgraph {

struct RowParser {
  Dialect dialect;

  /// Reads one row. To reject it, throws a `BadRow` before adding anything to the batch.
  std::function<void(const Rows&, Batch&)> parse;

  /// If set, sees each batch in order, just before the sink does.
  std::function<void(Batch&)> before_commit;

  /// For a format whose rows depend on earlier ones.
  bool one_thread = false;

  /// The `column_bit`s of the ids, for a note if one loses blanks.
  std::uint64_t id_columns = 0;

  /// Two or three, if `parse` makes no more of a row of that many plain numbers than an edge from
  /// the first to the second, weighing the third. Such rows then do not reach it.
  std::size_t plain_width = 0;
};

void parse_rows(Input& input, EdgeSink& sink, const RowParser& parser);

/// The fields of one line.
std::vector<std::string> split_line(std::string line, const Dialect& dialect = {});

struct HeaderLine {
  std::uint64_t number;
  std::string text;
  std::vector<std::string> fields;  ///< At least one.
};

/// Consumes comments and empty lines, and gives the line after them without consuming it.
std::optional<HeaderLine> peek_header_line(Input& input, const Dialect& dialect);

/// A vertex's number in a format that counts from 1. Throws a `BadRow` unless it is at most
/// `count`.
std::uint32_t numbered_vertex(std::string_view text, std::uint32_t count);

/// A count in a header. It may be far too large: `EdgeSink::declare_size` decides.
std::optional<double> declared_count(std::string_view text);

/// Refuses a file that holds another number of `things` than it declares.
void check_declared(const Input& input, std::uint64_t line, double declared, std::uint64_t found,
                    std::string_view things);

}  // namespace blockgraph
