// Adjacency lists: each row starts with a vertex, and each neighbour is an edge from it.
#include <fmt/core.h>

#include "blockgraph/io/formats/formats.hpp"
#include "blockgraph/io/formats/preamble.hpp"
#include "blockgraph/io/formats/table_shape.hpp"
#include "blockgraph/io/parse_rows.hpp"

namespace blockgraph {
namespace {

constexpr Dialect blanks{.comment_marks = table_comment_marks};

/// Fields for each neighbour: one, or two with a weight. None if the degree does not fit the row.
std::optional<std::size_t> fields_per_neighbour(const Rows& row) {
  const std::size_t degree = plain_number(row[1]);
  if (row.size() == 2 + degree) return 1;
  return row.size() == 2 + 2 * degree ? std::optional<std::size_t>{2} : std::nullopt;
}

}  // namespace

/// The tab after the vertex, with spaces after that, tells it from an edge list.
bool looks_like_counted_adjacency(const std::string& sample) {
  bool has_spaces = false;
  for (Rows rows{sample, blanks}; rows.next();) {
    const std::string_view text = rows.text();
    const std::size_t tab = text.find('\t');
    if (tab != rows[0].size() || !fields_per_neighbour(rows)) return false;
    has_spaces |= rows.size() > 3 && text.find('\t', tab + 1) == std::string_view::npos;
  }
  return has_spaces;
}

void read_plain_adjacency(Input& input, EdgeSink& sink) {
  sink.detected("adjacency list");
  const Preamble preamble = read_preamble(input, sink);
  const Dialect dialect = sample_table(input, sink.options(), preamble).dialect;
  const auto parse = [](const Rows& row, Batch& batch) {
    std::string_view vertex = row[0];
    if (vertex.ends_with(':')) vertex.remove_suffix(1);
    for (const auto neighbour : row.fields()) Batch::check_id(neighbour);
    batch.add_vertex(vertex);
    for (const auto neighbour : row.fields().subspan(row[1] == ":" || row[1] == "->" ? 2 : 1)) {
      batch.add_edge(vertex, neighbour);
    }
  };
  parse_rows(input, sink,
             {.dialect = dialect.separator == '\t' ? blanks : dialect,
              .parse = parse,
              .id_columns = UINT64_MAX});
}

void read_counted_adjacency(Input& input, EdgeSink& sink) {
  sink.detected("adjacency list with degrees");
  read_preamble(input, sink);
  const auto parse = [](const Rows& row, Batch& batch) {
    const auto stride = fields_per_neighbour(row);
    if (!stride) {
      throw BadRow{
          "the second field should be the number of neighbours that follow. Correct it or, "
          "if the rows have no degree, add --format adjlist."};
    }
    for (const auto field : row.fields()) Batch::check_id(field);
    batch.add_vertex(row[0]);
    for (std::size_t i = 2; i < row.size(); i += *stride) {
      batch.add_edge(row[0], row[i]);
      if (*stride == 2) batch.set_weight(row[i + 1], row.line());
    }
  };
  parse_rows(input, sink, {blanks, parse});
}

}  // namespace blockgraph
