// A list of vertices, or a table of them with a header and attributes.
#include <fmt/core.h>

#include "blockgraph/io/formats/formats.hpp"
#include "blockgraph/io/formats/table_shape.hpp"
#include "blockgraph/io/parse_rows.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

struct VertexLayout {
  std::size_t top = 0;
  bool has_header = false;
  std::size_t id = 0;
  Cells names;
};

/// Words above a column of numbers.
bool heads_numbers(const TableShape& shape) {
  if (shape.rows.size() < 2 || std::ranges::any_of(shape.rows[0].cells, is_numeric)) return false;
  for (std::size_t column = 0; column < shape.rows[0].cells.size(); ++column) {
    const auto is_number = [&](const SampleRow& row) {
      return row[column].empty() || is_numeric(row[column]);
    };
    if (!shape.rows[1][column].empty() &&
        std::all_of(shape.rows.begin() + 1, shape.rows.end(), is_number))
      return true;
  }
  return false;
}

VertexLayout find_layout(const TableShape& shape, const Input& input, const ReadOptions& options) {
  const std::string& chosen = options.id_column;
  const bool by_name = !chosen.empty() && plain_number(chosen) == not_plain;
  for (std::size_t i = 0; i < std::min(shape.rows.size(), most_title_rows); ++i) {
    const Cells& cells = shape.rows[i].cells;
    // Only a row of several cells can stand below a title: in a bare list, "node" may be an id.
    if (i > 0 && (cells.size() < 2 || !shape.dialect.is_delimited() ||
                  shape.rows[i - 1].cells.size() >= cells.size()))
      continue;
    const auto id = by_name ? named_column(cells, chosen) : id_column(cells);
    if (id)
      return {i, true, chosen.empty() || by_name ? *id : plain_number(chosen) - std::size_t{1},
              cells};
  }
  const SampleRow& first = shape.rows[0];
  if (by_name) {
    throw UsageError{fmt::format("{} has no column {}. {}", input.name(), quote(chosen),
                                 suggestion(chosen, first.cells))};
  }
  const std::size_t id = !chosen.empty()    ? plain_number(chosen) - std::size_t{1}
                         : first[0].empty() ? 1
                                            : 0;
  if (heads_numbers(shape)) return {0, true, id, first.cells};
  if (chosen.empty() && first.cells.size() > 1 && std::ranges::none_of(first.cells, is_numeric)) {
    input.refuse(
        first.line,
        fmt::format("cannot tell whether {} is a heading or a vertex. Give the ids' column to "
                    "--id-column: its name if it has one, or else its position.",
                    quote(first.text)));
  }
  Cells names;
  for (std::size_t column = 1; column <= first.cells.size(); ++column)
    names.push_back(fmt::format("column{}", column));
  return {0, false, id, names};
}

/// In a list of names such as `New York`, a row is one id.
bool is_list_of_names(const TableShape& shape) {
  const auto has_only_words = [](const SampleRow& row) {
    return std::ranges::none_of(row.cells, is_numeric);
  };
  const auto is_lone = [](const SampleRow& row) { return row.cells.size() == 1; };
  return !shape.dialect.is_delimited() && std::ranges::any_of(shape.rows, is_lone) &&
         std::ranges::all_of(shape.rows, has_only_words);
}

}  // namespace

void read_vertex_table(Input& input, EdgeSink& sink) {
  const Preamble preamble = read_preamble(input, sink);
  TableShape shape = sample_table(input, {}, preamble);
  if (is_list_of_names(shape)) shape = sample_table(input, {.separator = '\t'}, preamble);
  const VertexLayout layout =
      shape.rows.empty() ? VertexLayout{} : find_layout(shape, input, sink.options());
  const std::size_t first = layout.top + (layout.has_header ? 1 : 0);
  if (preamble.tag_line != 0 && !layout.has_header && layout.names.size() <= 1 &&
      !shape.starts_with_numbers(0)) {
    input.refuse(
        preamble.tag_line,
        fmt::format(
            "cannot tell whether {} is a comment or a vertex. Put it in double quotes if it "
            "is a vertex; if it is a comment, add a space after its mark.",
            quote(preamble.tag)));
  }
  shape.expect_rows(first, layout.names.size(), layout.has_header);
  shape.skip_to(layout.top, first, input, sink);

  std::string prefix;
  std::vector<std::pair<std::size_t, ColumnIndex>> attributes;
  for (std::size_t column = 0; column < layout.names.size(); ++column) {
    const std::string& name = layout.names[column];
    if (column == layout.id && sink.ids_have_spaces) prefix = id_space(name) + ":";
    if (column == layout.id || name.empty()) continue;
    const bool comma =
        sink.options().decimal_comma.value_or(shape.has_decimal_comma(column, first));
    attributes.emplace_back(column, sink.vertex_column(attribute_name(name), comma));
  }
  const auto parse = [&](const Rows& row, Batch& batch) {
    if (layout.has_header && row.size() > layout.names.size()) {
      throw BadRow{
          fmt::format("there are {} fields, where the header has {}. Quote any cell that holds the "
                      "separator.",
                      row.size(), layout.names.size())};
    }
    Batch::check_id(row[layout.id]);
    batch.add_vertex(prefix.empty() ? row[layout.id] : prefix + std::string{row[layout.id]});
    for (const auto& [column, index] : attributes) batch.set_vertex_attribute(index, row[column]);
  };
  parse_rows(input, sink,
             {.dialect = shape.dialect, .parse = parse, .id_columns = column_bit(layout.id)});
}

}  // namespace blockgraph
