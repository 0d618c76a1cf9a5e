// Tables with an edge in each row: edge lists, CSV, TSV, KONECT and Network Repository.
#include <fmt/core.h>

#include "blockgraph/io/formats/edge_layout.hpp"
#include "blockgraph/io/formats/formats.hpp"
#include "blockgraph/io/parse_rows.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

/// The value of `key` in a Python dictionary of plain values.
std::string_view dictionary_value(std::string_view row, const std::string& key) {
  const std::size_t at = row.find("'" + key + "':", row.find('{'));
  if (at == std::string_view::npos) return {};
  row.remove_prefix(at + key.size() + 3);
  return trimmed(row.substr(0, row.find_first_of(",}")));
}

class EdgeTable {
 public:
  EdgeTable(Input& input, EdgeSink& sink)
      : input_{input},
        sink_{sink},
        preamble_{read_preamble(input, sink)},
        shape_{sample_table(input, sink.options(), preamble_)},
        layout_{find_edge_layout(shape_, preamble_, input, sink.options())} {}

  void read() {
    const std::uint64_t before = sink_.edges() + sink_.skipped_rows();
    if (!shape_.rows.empty()) {
      plan_ends();
      plan_attributes();
      shape_.expect_rows(layout_.first_data_row(), width(), layout_.has_header);
      shape_.skip_to(layout_.top, layout_.first_data_row(), input_, sink_);
    }
    parse_rows(input_, sink_,
               {.dialect = shape_.dialect,
                .parse = [this](const Rows& row, Batch& batch) { parse(row, batch); },
                .id_columns = column_bit(layout_.source) | column_bit(layout_.target),
                .plain_width = plain_width()});
    check_counts(sink_.edges() + sink_.skipped_rows() - before);
  }

 private:
  /// Of the header, or else of the first row.
  std::size_t width() const { return shape_.rows[layout_.top].cells.size(); }

  std::size_t plain_width() const {
    if (layout_.source != 0 || layout_.target != 1 || !prefixes_[0].empty() || direction_column_ ||
        !attributes_.empty())
      return 0;
    if (!expects_weight_) return 2;
    return layout_.weight == 2 ? 3 : 0;
  }

  bool decimal_comma(std::size_t column) const {
    const auto stated = sink_.options().decimal_comma;
    return stated ? *stated : shape_.has_decimal_comma(column, layout_.first_data_row());
  }

  void plan_ends() {
    const std::string& source = layout_.names[layout_.source];
    const std::string& target = layout_.names[layout_.target];
    sink_.detected(fmt::format("{}, separated by {}, {}",
                               preamble_.konect ? "KONECT" : "edge table",
                               separator_name(shape_.dialect.separator),
                               layout_.has_header ? "with a header" : "with no header"));
    sink_.detected(fmt::format("edges run from {} to {}", quote(source), quote(target)));
    if (implies_direction(source)) {
      sink_.declare_direction(input_, Direction::directed,
                              fmt::format("it has the column {}", quote(source)));
    }
    if (preamble_.bipartite) {
      prefixes_ = {"r", "c"};
      sink_.note(
          "the graph is bipartite, so its first column has vertices r1, r2, ... and its second c1, "
          "c2, ...");
    } else if (sink_.ids_have_spaces || id_space(source) != id_space(target)) {
      prefixes_ = {id_space(source) + ":", id_space(target) + ":"};
      sink_.ids_have_spaces = true;
      sink_.note("ids start with the name of their id space, since the spaces differ");
    }
    if (layout_.doubts_first_row && !sink_.options().header) {
      const SampleRow& first = shape_.rows[layout_.top];
      sink_.note(fmt::format("line {} of {} taken as an edge: {}; if it is a heading, add --header",
                             first.line, input_.name(), quote(first.text)));
    }
    if (layout_.has_header && !end_columns(layout_.names) &&
        sink_.options().source_column.empty()) {
      const SampleRow& header = shape_.rows[layout_.top];
      sink_.note(fmt::format("line {} of {} taken as a header: {}", header.line, input_.name(),
                             quote(header.text)));
    }
  }

  void plan_attributes() {
    const Cells& names = layout_.names;
    const SampleRow* first = layout_.first_data_row() < shape_.rows.size()
                                 ? &shape_.rows[layout_.first_data_row()]
                                 : nullptr;
    const auto is_sampled = [&](std::size_t column) {
      return layout_.has_header ||
             std::ranges::any_of(std::span{shape_.rows}.subspan(layout_.top),
                                 [&](const SampleRow& row) { return column < row.cells.size(); });
    };
    if (layout_.has_dictionaries) {
      weight_key_ = sink_.options().weight.empty() ? "weight" : sink_.options().weight;
      sink_.name_weight(weight_key_);
    } else if (layout_.weight) {
      sink_.name_weight(attribute_name(names[*layout_.weight]));
      weight_has_comma_ = decimal_comma(*layout_.weight);
      expects_weight_ = is_sampled(*layout_.weight);
    }
    for (std::size_t column = 0; column < names.size(); ++column) {
      if (column == layout_.source || column == layout_.target || names[column].empty() ||
          !is_sampled(column))
        continue;
      if (first != nullptr && same_letters(names[column], "type") &&
          is_direction((*first)[column])) {
        direction_column_ = column;
        sink_.declare_direction(input_, Direction::directed, "its Type column says so");
      } else if (const auto index =
                     sink_.edge_column(attribute_name(names[column]), decimal_comma(column))) {
        attributes_.emplace_back(column, index);
      }
    }
    const bool any_width =
        layout_.has_dictionaries || (!layout_.has_header && !sink_.options().format.empty());
    most_fields_ = any_width || preamble_.konect ? SIZE_MAX : names.size();
  }

  static bool is_direction(std::string_view cell) {
    return same_letters(cell, "directed") || same_letters(cell, "undirected") ||
           same_letters(cell, "mutual");
  }

  [[gnu::flatten]] void parse(const Rows& row, Batch& batch) const {
    const std::string_view source = row[layout_.source];
    const std::string_view target = row[layout_.target];
    if (source.empty() || target.empty() || row.size() > most_fields_) refuse(row);
    // Parts that were joined end to end each bring their header.
    if (layout_.has_header && source == layout_.names[layout_.source] &&
        target == layout_.names[layout_.target] &&
        std::ranges::equal(row.fields(), layout_.names) && plain_number(source) == not_plain) {
      return;
    }
    if (direction_column_ && !is_direction(row[*direction_column_]) &&
        !row[*direction_column_].empty()) {
      throw BadRow{"the Type is neither Directed nor Undirected. Correct it."};
    }
    if (prefixes_[0].empty()) {
      batch.add_edge(source, target);
    } else {
      batch.add_edge(prefixes_[0] + std::string{source}, prefixes_[1] + std::string{target});
    }
    if (layout_.weight && (expects_weight_ || row.size() > *layout_.weight)) {
      batch.set_weight(row[*layout_.weight], row.line(), weight_has_comma_);
    } else if (layout_.has_dictionaries) {
      const auto weight = dictionary_value(row.text(), weight_key_);
      if (!weight.empty()) batch.set_weight(weight, row.line());
    }
    if (direction_column_ && is_direction(row[*direction_column_]) &&
        !same_letters(row[*direction_column_], "directed")) {
      batch.set_two_way();
    }
    for (const auto& [column, index] : attributes_) batch.set_edge_attribute(index, row[column]);
  }

  [[noreturn, gnu::noinline]] void refuse(const Rows& row) const {
    if (row.size() > most_fields_) {
      throw BadRow{fmt::format(
          "there are {} fields, where {} {}. {}", row.size(),
          layout_.has_header ? "the header has" : "other rows have at most", most_fields_,
          layout_.has_header ? "Quote any cell that holds the separator." : adjacency_advice)};
    }
    const char separator = shape_.dialect.separator;
    if (shape_.dialect.is_delimited() && row.text().contains(separator)) Batch::check_id("");
    throw BadRow{fmt::format(
        "expected two ids, separated by {}. Correct the row; list isolated vertices in a file "
        "for --vertices. {}",
        separator_name(separator), layout_.has_header ? "" : adjacency_advice)};
  }

  void check_counts(std::uint64_t rows) {
    if (preamble_.counts_line == 0) return;
    // SNAP counts an undirected edge once or twice, whether it lists it once or twice.
    const auto found = static_cast<double>(rows);
    if (preamble_.konect || (found != 2 * preamble_.edges && 2 * found != preamble_.edges)) {
      check_declared(input_, preamble_.counts_line, preamble_.edges, rows, "edges");
    }
    sink_.declare_vertex_count(input_, preamble_.counts_line,
                               preamble_.bipartite ? 0 : preamble_.vertices);
  }

  Input& input_;
  EdgeSink& sink_;
  Preamble preamble_;
  TableShape shape_;
  EdgeLayout layout_;

  std::array<std::string, 2> prefixes_;
  std::size_t most_fields_ = 3;
  bool expects_weight_ = false;
  bool weight_has_comma_ = false;
  std::string weight_key_;
  std::optional<std::size_t> direction_column_;
  std::vector<std::pair<std::size_t, ColumnIndex>> attributes_;
};

}  // namespace

void read_edge_table(Input& input, EdgeSink& sink) { EdgeTable{input, sink}.read(); }

}  // namespace blockgraph
