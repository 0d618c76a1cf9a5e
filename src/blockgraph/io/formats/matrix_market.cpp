// Matrix Market's coordinate form. Entry (i, j) is an edge from i to j. The rows and columns of a
// rectangular matrix are different things, so they become vertices r1, r2, ... and c1, c2, ...
#include <fmt/core.h>

#include "blockgraph/io/formats/formats.hpp"
#include "blockgraph/io/parse_rows.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

struct Header {
  std::string field;
  std::string symmetry;
  std::uint64_t line = 0;
  std::uint32_t rows = 0;
  std::uint32_t columns = 0;
  double entries = 0;
};

void read_banner(Input& input, Header& header) {
  std::string line;
  for (std::optional<std::string> next; trimmed(line).empty() && (next = input.take_line());)
    line = *next;
  auto words = split_line(lowercase(line));
  words.resize(5);
  const auto is_one_of = [](const std::string& word, std::initializer_list<const char*> known) {
    return std::ranges::contains(known, word);
  };
  if (!words[0].ends_with("%matrixmarket") || words[1] != "matrix" || words[2] != "coordinate" ||
      !is_one_of(words[3], {"pattern", "integer", "real", "double", "complex"}) ||
      !is_one_of(words[4], {"general", "symmetric", "skew-symmetric", "hermitian"})) {
    input.refuse(
        std::max<std::uint64_t>(input.line() - 1, 1),
        fmt::format("expected '%%MatrixMarket matrix coordinate FIELD SYMMETRY', but found {}. "
                    "Save the matrix in coordinate form, or name another --format.",
                    quote(line)));
  }
  header.field = words[3];
  header.symmetry = words[4];
}

Header read_header(Input& input, const EdgeSink& sink) {
  Header header;
  read_banner(input, header);
  const auto line = peek_header_line(input, {.comment_marks = "%"});
  if (!line) input.refuse("it ends before the line 'ROWS COLUMNS ENTRIES'. Fetch it again.");
  input.take_line();
  header.line = line->number;
  auto fields = line->fields;
  fields.resize(std::max<std::size_t>(fields.size(), 3));
  const auto rows = declared_count(fields[0]);
  const auto columns = declared_count(fields[1]);
  const auto entries = declared_count(fields[2]);
  if (fields.size() != 3 || !rows || !columns || !entries ||
      (*rows != *columns && header.symmetry != "general")) {
    input.refuse(header.line,
                 fmt::format("expected 'ROWS COLUMNS ENTRIES', square if the matrix is "
                             "symmetric, but found {}. Correct it.",
                             quote(line->text)));
  }
  sink.declare_size(input, *rows == *columns ? *rows : *rows + *columns, *entries);
  header.rows = static_cast<std::uint32_t>(*rows);
  header.columns = static_cast<std::uint32_t>(*columns);
  header.entries = *entries;
  return header;
}

std::string negated(std::string_view number) {
  if (number.starts_with('-')) return std::string{number.substr(1)};
  return fmt::format("-{}", number.substr(number.starts_with('+') ? 1 : 0));
}

}  // namespace

void read_matrix_market(Input& input, EdgeSink& sink) {
  const Header header = read_header(input, sink);
  const bool square = header.rows == header.columns;
  const bool skew = header.symmetry == "skew-symmetric";
  const bool weighted = header.field != "pattern" && header.field != "complex";
  const std::size_t most_fields = header.field == "complex" ? 4 : 3;
  sink.detected(fmt::format("Matrix Market, {} {}", header.field, header.symmetry));
  sink.declare_direction(
      input, header.symmetry == "general" || skew ? Direction::directed : Direction::undirected,
      fmt::format("its Matrix Market banner says '{}'", header.symmetry));
  if (!square)
    sink.note(
        "the matrix is rectangular, so rows are vertices r1, r2, ... and columns c1, c2, ...");

  const std::uint64_t edges_before = sink.edges();
  const std::uint64_t skipped_before = sink.skipped_rows();
  const auto parse = [&](const Rows& row, Batch& batch) {
    if (row.size() > most_fields) throw BadRow{"expected 'ROW COLUMN [VALUE]'. Correct the row."};
    const std::uint32_t i = numbered_vertex(row[0], header.rows);
    const std::uint32_t j = numbered_vertex(row[1], header.columns);
    if (square) {
      batch.add_edge(i, j);
    } else {
      batch.add_edge(fmt::format("r{}", i), fmt::format("c{}", j));
    }
    if (weighted) batch.set_weight(row[2], row.line());
    if (!skew) return;
    batch.add_edge(j, i);
    if (weighted) batch.set_weight(negated(row[2]), row.line());
  };
  parse_rows(input, sink, {{.comment_marks = "%"}, parse});
  check_declared(
      input, header.line, header.entries,
      (sink.edges() - edges_before) / (skew ? 2 : 1) + sink.skipped_rows() - skipped_before,
      "entries");
  sink.add_numbered_vertices(input, header.rows, square ? "" : "r");
  if (!square) sink.add_numbered_vertices(input, header.columns, "c");
}

}  // namespace blockgraph
