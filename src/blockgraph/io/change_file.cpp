#include "blockgraph/io/change_file.hpp"

#include <fmt/core.h>

#include "blockgraph/io/formats/formats.hpp"
#include "blockgraph/io/formats/table_shape.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

/// The first rows, if each is one cell. A row such as `1,` is an edge that lacks an end.
std::optional<TableShape> as_one_column(Input& input, const ReadOptions& options) try {
  const std::string sample = input.sample();
  TableShape shape{{options.separator.value_or(detect_separator(sample)), table_comment_marks}};
  const char separator = shape.dialect.separator;
  for (Rows rows{sample, shape.dialect}; rows.next();) {
    if (stated_separator(rows.text())) continue;
    if (rows.size() > 1 || trimmed(rows.text()).ends_with(separator)) return std::nullopt;
    shape.rows.push_back({{std::string{rows[0]}}, rows.line()});
  }
  return shape;
} catch (const BadRow&) {
  return std::nullopt;  // The reader of edges says where.
}

/// Read as vertices, what is left of a file of edges would remove them with all of their edges.
void refuse_lost_column(const TableShape& shape, const Input& input) {
  if (shape.rows.empty()) return;
  const std::size_t words = shape.heading_rows([](const Cells& /*names*/) { return false; });
  const bool heads_numbers = words > 0 && shape.starts_with_numbers(words);
  const SampleRow& header = shape.rows[heads_numbers ? words - 1 : 0];
  if (id_column(header.cells) || !(heads_numbers || names_an_end(header[0]))) return;
  input.refuse(
      header.line,
      fmt::format("the only column is {}, so this may be a file of edges that has lost a column. "
                  "Restore that column or, if the file lists vertices, give it to --vertices or "
                  "--remove-vertices.",
                  quote(header[0])));
}

}  // namespace

ChangeFile read_change_file(const std::filesystem::path& path, const ReadOptions& options,
                            bool lists_vertices) {
  EdgeSink sink{options};
  Input input{path};
  sink.begin_file();
  if (!lists_vertices && options.format.empty()) {
    const auto column = as_one_column(input, options);
    if (column && options.id_column.empty()) refuse_lost_column(*column, input);
    lists_vertices = column.has_value();
  }
  (lists_vertices ? read_vertex_table : choose_format(input, options.format).read)(input, sink);
  sink.end_file(input);
  return {sink.finish(input.name()), lists_vertices};
}

}  // namespace blockgraph
