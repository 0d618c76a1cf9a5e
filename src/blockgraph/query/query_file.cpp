#include "blockgraph/query/query_file.hpp"

#include <fmt/format.h>

#include "blockgraph/io/formats/table_shape.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

struct Header {
  std::uint64_t line = 0;
  std::vector<std::size_t> columns;  ///< Of each word.
  std::size_t width = 0;
};

/// Empty unless the row names a column for every word.
std::vector<std::size_t> named_columns(const Cells& row, const Syntax& syntax) {
  std::vector<std::size_t> columns;
  for (const std::string& word : syntax.words) {
    if (const auto column = named_column(row, word)) columns.push_back(*column);
  }
  if (columns.size() == syntax.words.size()) return columns;
  const auto ends = syntax.words == pair_of_vertices().words ? end_columns(row) : std::nullopt;
  if (ends && ends->certain) return {ends->source, ends->target};
  return {};
}

/// Looks no further than the first row that could be a query.
std::optional<Header> find_header(const std::string& sample, const Dialect& dialect,
                                  const Syntax& syntax, const Names& ids,
                                  std::uint64_t first_line) try {
  const auto is_known = [&](const std::string& cell) { return ids.find(cell) || is_numeric(cell); };
  Rows rows{sample, dialect, first_line};
  for (std::size_t seen = 0; seen <= most_title_rows && rows.next(); ++seen) {
    const Cells row{rows.fields().begin(), rows.fields().end()};
    if (row.size() == syntax.words.size() && std::ranges::all_of(row, is_known)) break;
    auto columns = named_columns(row, syntax);
    const bool is_prose =
        !dialect.is_delimited() && !columns.empty() && std::ranges::max(columns) >= columns.size();
    if (!columns.empty() && !is_prose) return Header{rows.line(), std::move(columns), row.size()};
  }
  return std::nullopt;
} catch (const BadRow&) {
  return std::nullopt;
}

void read_table(Input& input, const Syntax& syntax, const Names& ids, QueryList& list) {
  const auto separator = stated_separator(input.peek_line().value_or(""));
  if (separator) input.skip_lines(1);
  TableShape shape = sample_table(input, {.separator = separator}, {});
  const auto header = find_header(input.sample(), shape.dialect, syntax, ids, input.line());
  const std::size_t width = header ? header->width : syntax.words.size();
  const auto heading_rows = std::ranges::count_if(
      shape.rows, [&](const SampleRow& row) { return header && row.line <= header->line; });
  shape.expect_rows(static_cast<std::size_t>(heading_rows), width, header.has_value());
  const Dialect& dialect = shape.dialect;
  std::vector<std::string_view> words(syntax.words.size());
  Bytes text;
  for (std::uint64_t line = input.line(); input.take_rows(dialect, text); line = input.line()) {
    for (Rows rows{{text.data(), text.size()}, dialect, line};;) {
      try {
        if (!rows.next()) break;
      } catch (const BadRow& bad) {
        list.add(rows.line(), {}, bad.problem);
        continue;
      }
      if (header && rows.line() < header->line) {
        list.notes.push_back(fmt::format("line {} of {} taken as a title: {}", rows.line(),
                                         input.name(), quote(rows.text())));
      }
      if (header && rows.line() <= header->line) continue;
      for (std::size_t i = 0; i < words.size(); ++i)
        words[i] = rows[header ? header->columns[i] : i];
      if (rows.size() <= width && std::ranges::none_of(words, &std::string_view::empty)) {
        list.add(rows.line(), words);
        continue;
      }
      list.add(rows.line(), words,
               fmt::format("a query is `{}`, but found {}, with {} between the cells. Correct it, "
                           "or name the columns in a header",
                           fmt::join(syntax.words, " "), quote(rows.text()),
                           separator_name(dialect.separator)));
    }
  }
}

void read_free_text(Input& input, QueryList& list) {
  while (const auto line = input.take_line()) {
    const std::string_view text = trimmed(*line);
    if (!text.empty()) list.add(input.line() - 1, {&text, 1});
  }
}

}  // namespace

void QueryList::add(std::uint64_t line, std::span<const std::string_view> words,
                    std::string problem) {
  if (!problem.empty()) problems.emplace(size(), std::move(problem));
  lines_.push_back(line);
  for (std::size_t i = 0; i < width_; ++i) {
    if (i < words.size()) text_.append(words[i]);
    starts_.push_back(text_.size());
  }
}

void QueryList::read_words(std::size_t query, std::vector<std::string_view>& words) const {
  words.resize(width_);
  for (std::size_t i = 0; i < width_; ++i) words[i] = word(query, i);
}

QueryList read_queries(Input& input, const Syntax& syntax, const Names& ids) {
  QueryList list{syntax};
  syntax.words.empty() ? read_free_text(input, list) : read_table(input, syntax, ids, list);
  return list;
}

}  // namespace blockgraph
