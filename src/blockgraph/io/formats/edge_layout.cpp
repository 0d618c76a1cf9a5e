#include "blockgraph/io/formats/edge_layout.hpp"

#include <set>

#include <fmt/core.h>

#include "blockgraph/io/formats/formats.hpp"
#include "blockgraph/io/parse_rows.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

using Sample = std::span<const SampleRow>;

/// The text with each run of digits as one `0`: `user17` and `user4` have one pattern.
std::string pattern_of(const std::string& text) {
  std::string pattern;
  for (const char c : text) {
    if (!is_digit(c) || !pattern.ends_with('0')) pattern += is_digit(c) ? '0' : c;
  }
  return pattern;
}

/// Whether the ends of `row` are, or look like, ids of the rows below it.
bool resembles_data(const SampleRow& row, const EndColumns& ends, Sample below) {
  return std::ranges::any_of(std::array{ends.source, ends.target}, [&](std::size_t column) {
    const std::string pattern = pattern_of(row[column]);
    return !pattern.empty() && std::ranges::any_of(below, [&](const SampleRow& other) {
      return other.cells != row.cells && (pattern_of(other[ends.source]) == pattern ||
                                          pattern_of(other[ends.target]) == pattern);
    });
  });
}

bool is_numeric_column(Sample rows, std::size_t column) {
  const auto numbers =
      std::ranges::count_if(rows, [&](const SampleRow& row) { return is_numeric(row[column]); });
  const auto empty =
      std::ranges::count_if(rows, [&](const SampleRow& row) { return row[column].empty(); });
  return numbers > 0 && 10 * (numbers + empty) >= 9 * std::ssize(rows);
}

bool looks_like_a_weight(const std::string& cell) {
  const std::string word = lowercase(cell);
  return std::ranges::any_of(word, is_digit) || word.ends_with("nan") || word.ends_with("inf") ||
         word == "infinity";
}

class LayoutFinder {
 public:
  LayoutFinder(const TableShape& shape, const Input& input, const ReadOptions& options)
      : rows_{shape.rows},
        separator_{shape.dialect.separator},
        delimited_{shape.dialect.is_delimited()},
        input_{input},
        options_{options} {}

  EdgeLayout find(const Preamble& preamble) {
    if (rows_.empty()) return layout_;
    if (options_.header != false && !preamble.konect && !find_known_header()) find_other_header();
    const Sample data = rows_.subspan(layout_.first_data_row());
    if (layout_.has_header) {
      layout_.names = rows_[layout_.top].cells;
    } else {
      name_columns(data, preamble);
    }
    choose_ends();
    choose_weight(data);
    return layout_;
  }

 private:
  std::optional<EndColumns> ends_named_in(const Cells& names) const {
    const auto by_name = [&](const std::string& name) {
      return name.empty() || plain_number(name) != not_plain ? std::nullopt
                                                             : named_column(names, name);
    };
    const auto source = by_name(options_.source_column);
    const auto target = by_name(options_.target_column);
    return source && target ? EndColumns{*source, *target, true} : end_columns(names);
  }

  bool find_known_header() {
    for (std::size_t i = 0; i < std::min(rows_.size(), most_title_rows); ++i) {
      const auto ends = ends_named_in(rows_[i].cells);
      if (!ends) continue;
      const Sample below = rows_.subspan(i + 1);
      const bool has_numbers = std::ranges::any_of(rows_[i].cells, is_numeric);
      // A title such as "Links from pages to pages" has the words, but not the table's width.
      const bool fits = delimited_ || below.empty() || rows_[i].cells.size() <= widest(below);
      const bool doubted = !ends->certain && (has_numbers || (below.empty() && !delimited_) ||
                                              (i > 0 && !delimited_));
      if (!fits || doubted) continue;
      if (options_.header != true && resembles_data(rows_[i], *ends, below)) {
        if (!ends->certain || i > 0) continue;
        // In a graph of words, `from` and `to` are ids too. Only a table is sure to have a header.
        if (!delimited_) ask_about(rows_[i]);
      }
      if (std::ranges::any_of(rows_.first(i), [&](const SampleRow& above) {
            return !above[ends->source].empty() && !above[ends->target].empty() &&
                   resembles_data(above, *ends, below);
          })) {
        return false;
      }
      layout_.top = i;
      return layout_.has_header = true;
    }
    return false;
  }

  static std::size_t widest(Sample rows) {
    std::size_t width = 0;
    for (const SampleRow& row : rows) width = std::max(width, row.cells.size());
    return width;
  }

  /// Words above a table of numbers, or a lone cell above rows of several.
  bool is_title(std::size_t i) const {
    const SampleRow& row = rows_[i];
    const Sample body = rows_.subspan(std::min(std::max(i + 1, rows_.size() / 2), most_title_rows));
    if (body.empty() || widest(body) < 2 || is_numeric(row[0])) return false;
    const bool numbers_below = is_numeric_column(body, 0) && is_numeric_column(body, 1);
    if (row.cells.size() == 1)
      return numbers_below || (delimited_ && !resembles_data(row, {}, body));
    if (!numbers_below)
      return !delimited_ && row.cells.size() > widest(body) && !looks_like_a_weight(row[2]) &&
             !resembles_data(row, {}, body);
    const bool header_follows =
        i + 1 < rows_.size() && !is_numeric(rows_[i + 1][0]) && !is_numeric(rows_[i + 1][1]);
    return (row.cells.size() != widest(body) || header_follows) && !resembles_data(row, {}, body);
  }

  void find_other_header() {
    while (layout_.top + 1 < std::min(rows_.size(), most_title_rows) && is_title(layout_.top))
      ++layout_.top;
    layout_.has_header = options_.header.value_or(false) ||
                         is_header(rows_[layout_.top], rows_.subspan(layout_.top + 1));
  }

  bool is_header(const SampleRow& row, Sample below) {
    // pandas leaves the corner above its index empty, and may number the other columns.
    if (row[0].empty() && row.cells.size() >= 3 && !below.empty() && !below[0][0].empty()) {
      return below[0][0] == "0" || !std::ranges::any_of(row.cells, is_numeric);
    }
    if (row.cells.size() < 2 || resembles_data(row, {}, below)) return false;
    if (std::ranges::any_of(row.cells, is_numeric)) {
      if (!is_numeric(row[0]) && is_numeric_column(below, 0) && below.size() >= 3) ask_about(row);
      return false;
    }
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      if (is_numeric_column(below, column) && !row[column].empty() &&
          !looks_like_a_weight(row[column]))
        return true;
      if (column >= 2 && describes_edge(row[column]) && !row[column].empty()) return true;
    }
    const bool is_id_like = std::ranges::count_if(row[0] + row[1], is_digit) > 2 ||
                            (row[0] + row[1]).find_first_of("@/") != std::string::npos;
    if (is_id_like) return false;
    // Lists between blanks or tabs seldom have a header, but a title often has an empty line below
    // it.
    const bool is_table =
        delimited_ && (separator_ != '\t' || input_.file_name().ends_with(".tsv"));
    const bool stands_apart =
        below.size() >= 2 && below[0].line > row.line + 1 && below[1].line == below[0].line + 1;
    if (is_table || stands_apart) ask_about(row);
    layout_.doubts_first_row = below.size() >= 20;
    return false;
  }

  [[noreturn]] void ask_about(const SampleRow& row) const {
    input_.refuse(row.line,
                  fmt::format("cannot tell whether {} is a heading or an edge. Add --header "
                              "or --no-header.",
                              quote(row.text)));
  }

  void name_columns(Sample data, const Preamble& preamble) {
    layout_.has_dictionaries = !delimited_ && std::ranges::any_of(data, [](const SampleRow& row) {
      return row[2].starts_with('{');
    });
    const std::size_t width = layout_.has_dictionaries ? 2 : widest(data);
    if (!layout_.has_dictionaries && options_.format.empty() && !preamble.konect)
      refuse_adjacency(data, width);
    std::string comment = preamble.last_comment;
    std::ranges::replace_if(comment, [](char c) { return c == ',' || c == ';'; }, ' ');
    if (Cells names = split_line(comment); names.size() == width && ends_named_in(names)) {
      layout_.names = std::move(names);
      return;
    }
    for (std::size_t column = 0; column < std::max<std::size_t>(width, 3); ++column) {
      const bool is_unused =
          std::ranges::all_of(data, [&](const SampleRow& row) { return row[column].empty(); });
      layout_.names.push_back(is_unused && column < width ? ""
                                                          : fmt::format("column{}", column + 1));
    }
    numbered_ = true;
  }

  /// Rows of many lengths, or rows that list each other, are not plainly edges with attributes.
  void refuse_adjacency(Sample data, std::size_t width) const {
    std::set<std::string> heads;
    std::set<std::pair<std::string, std::string>> arcs;
    std::set<std::size_t> widths;
    for (const SampleRow& row : data) {
      heads.insert(row[0]);
      widths.insert(row.cells.size());
      for (std::size_t i = 1; i < std::min<std::size_t>(row.cells.size(), 64); ++i)
        arcs.emplace(row[0], row[i]);
    }
    std::erase_if(arcs, [&](const auto& arc) { return !heads.contains(arc.second); });
    const bool mutual = heads.size() == data.size() && arcs.size() > data.size() &&
                        std::ranges::all_of(arcs, [&](const auto& arc) {
                          return arc.first != arc.second && arcs.contains({arc.second, arc.first});
                        });
    const bool ragged = width > 3 && widths.size() > 1 && !options_.skip_bad_rows &&
                        (!delimited_ || heads.size() == data.size());
    if (width < 3 || !(mutual || ragged)) return;
    const auto odd =
        std::ranges::find_if(data, [&](const SampleRow& row) { return row.cells.size() > 3; });
    const SampleRow& shown = odd != data.end() ? *odd : data[0];
    input_.refuse(shown.line,
                  fmt::format("rows such as {} do not look like one edge each. {} If each row is "
                              "one edge, correct it, or add --format edgelist.",
                              quote(shown.text), adjacency_advice));
  }

  std::size_t chosen_column(const std::string& name) const {
    if (const auto found = named_column(layout_.names, name)) return *found;
    throw UsageError{fmt::format("{} has no column {}. {}", input_.name(), quote(name),
                                 suggestion(name, layout_.names))};
  }

  void choose_ends() {
    auto ends = numbered_ ? std::nullopt : ends_named_in(layout_.names);
    if (!ends) {
      std::vector<std::size_t> candidates;
      for (std::size_t column = 0; column < layout_.names.size(); ++column) {
        if (!describes_edge(layout_.names[column])) candidates.push_back(column);
      }
      const bool counted_from_zero = layout_.names.size() > 2 && layout_.names[1] == "0";
      if (candidates.size() == 2 || ((numbered_ || counted_from_zero) && candidates.size() > 2)) {
        ends = {candidates[0], candidates[1]};
      } else if (layout_.names.size() == 2 || numbered_) {
        ends = EndColumns{};
      } else if (options_.source_column.empty() || options_.target_column.empty()) {
        input_.refuse(rows_[layout_.top].line,
                      fmt::format("cannot tell which columns of {} hold an edge's ends. Name them "
                                  "with --source-column and --target-column.",
                                  quote(rows_[layout_.top].text)));
      }
    }
    const EndColumns found = ends.value_or(EndColumns{});
    layout_.source =
        options_.source_column.empty() ? found.source : chosen_column(options_.source_column);
    layout_.target =
        options_.target_column.empty() ? found.target : chosen_column(options_.target_column);
    if (layout_.source == layout_.target) {
      throw UsageError{
          fmt::format("both ends of an edge would come from column {} of {}. Give --source-column "
                      "and --target-column different columns.",
                      layout_.source + 1, input_.name())};
    }
  }

  void choose_weight(Sample data) {
    if (layout_.has_dictionaries) return;
    Cells& names = layout_.names;
    std::size_t third = std::max(layout_.source, layout_.target) + 1;
    while (third + 1 < names.size() && names[third].empty()) ++third;
    if (numbered_ && third < names.size() && options_.source_column.empty()) {
      const auto is_word = [&](const SampleRow& row) {
        return !row[third].empty() && !looks_like_a_weight(row[third]);
      };
      names[third] = data.size() > 1 && std::ranges::all_of(data, is_word) ? "label" : "weight";
    }
    layout_.weight = weight_column(names, options_.weight);
    if (layout_.weight == layout_.source || layout_.weight == layout_.target)
      layout_.weight.reset();
  }

  Sample rows_;
  char separator_;
  bool delimited_;
  const Input& input_;
  const ReadOptions& options_;
  EdgeLayout layout_;
  bool numbered_ = false;  ///< Whether the columns' names are made up.
};

}  // namespace

EdgeLayout find_edge_layout(const TableShape& shape, const Preamble& preamble, const Input& input,
                            const ReadOptions& options) {
  return LayoutFinder{shape, input, options}.find(preamble);
}

}  // namespace blockgraph
