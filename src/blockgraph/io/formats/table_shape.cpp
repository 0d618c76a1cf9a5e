#include "blockgraph/io/formats/table_shape.hpp"

#include <fmt/core.h>

#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

constexpr std::size_t most_sample_rows = 1000;
constexpr std::size_t most_sample_cells = 5000;

/// Bad rows are left for the real reading, which reports them.
std::vector<SampleRow> sample_rows(const std::string& sample, char separator,
                                   std::uint64_t first_line) {
  std::vector<SampleRow> rows;
  for (Rows reader{sample, {separator, table_comment_marks}, first_line};
       rows.size() < most_sample_rows;) {
    try {
      if (!reader.next()) break;
    } catch (const BadRow&) {
      continue;
    }
    const auto cells = reader.fields().first(std::min(reader.size(), most_sample_cells));
    rows.push_back(
        {{cells.begin(), cells.end()}, reader.line(), std::string{reader.text().substr(0, 200)}});
  }
  return rows;
}

/// Rows such as `1 2 0,5`, `1 2<TAB>7` and `a b {'x': 1, 'y': 2}` are split by blanks, whatever
/// else they hold.
bool starts_with_blank_separated_ids(const SampleRow& row, char separator) {
  if (row.cells.size() < 3 || (row[0] + row[1]).contains(separator)) return false;
  if (separator == '\t')
    return row.text.starts_with(row[0] + " ") && is_numeric(row[0]) && is_numeric(row[1]);
  return row[2].starts_with('{') || (row[2].contains(',') && is_numeric(row[2])) ||
         (is_numeric(row[0]) && is_numeric(row[1]) && is_numeric(row[2]));
}

/// Tabs that only line columns up, or that some rows replace with spaces, are plain blanks.
bool tabs_are_blanks(const std::vector<SampleRow>& by_tab, const std::vector<SampleRow>& by_blank) {
  const auto fits = [](const SampleRow& row) {
    return row.cells.size() >= 2 && !row[0].empty() && !row[1].empty();
  };
  const auto same_width = [&](const SampleRow& row) {
    return row.cells.size() == by_blank[0].cells.size();
  };
  const auto has_two_numbers = [](const SampleRow& row) {
    return is_numeric(row[0]) && is_numeric(row[1]);
  };
  const auto has_empty_end = [](const SampleRow& row) {
    return row[0].empty() || (row.cells.size() > 1 && row[1].empty());
  };
  if (std::ranges::all_of(by_blank, has_two_numbers) &&
      !std::ranges::all_of(by_tab, has_two_numbers) &&
      std::ranges::none_of(by_tab, has_empty_end)) {
    return true;
  }
  return !std::ranges::all_of(by_tab, fits) && std::ranges::all_of(by_blank, fits) &&
         std::ranges::all_of(by_blank, same_width) &&
         std::ranges::none_of(by_tab, [](const SampleRow& row) {
           return row.cells.size() == 1 && !is_numeric(row[0].substr(0, 1));
         });
}

/// Rows such as `1,`, whose other cells are empty. Where no row has two cells, `1 2;` is not one.
std::size_t count_open_rows(const std::vector<SampleRow>& rows, char separator, bool any_is_wide) {
  return static_cast<std::size_t>(std::ranges::count_if(rows, [&](const SampleRow& row) {
    return row.cells.size() == 1 && trimmed(row.text).ends_with(separator) &&
           (any_is_wide || row[0].find_first_of(" \t") == std::string::npos);
  }));
}

/// Such as "1,234": twelve hundred in some places, and a little over one in others.
bool could_group_thousands(std::string_view number) {
  const std::size_t comma = number.find(',');
  return number.size() - comma == 4 && comma <= (number.starts_with('-') ? 4U : 3U) &&
         !number.starts_with('0') && !number.starts_with("-0");
}

}  // namespace

const std::string& SampleRow::operator[](std::size_t column) const {
  static const std::string none;
  return column < cells.size() ? cells[column] : none;
}

bool is_numeric(std::string_view text) {
  text = trimmed(text);
  return parse_real(text) || parse_real(with_decimal_point(text));
}

char detect_separator(const std::string& sample) {
  const auto by_blank = sample_rows(sample, ' ', 1);
  char best = ' ';
  std::pair<std::size_t, std::size_t> best_counts;
  for (const char separator : {'\t', ';', ',', '|'}) {
    if (!sample.contains(separator)) continue;
    const auto rows = sample_rows(sample, separator, 1);
    const auto count = static_cast<std::size_t>(
        std::ranges::count_if(rows, [](const SampleRow& row) { return row.cells.size() >= 2; }));
    const auto blank_first =
        static_cast<std::size_t>(std::ranges::count_if(by_blank, [&](const SampleRow& row) {
          return starts_with_blank_separated_ids(row, separator);
        }));
    const std::size_t open_rows = count_open_rows(rows, separator, count > 0);
    const std::pair counts{count, open_rows};
    const bool is_common =
        2 * (count + open_rows) >= rows.size() ||
        (count >= 2 && rows.size() <= 2 * most_title_rows && rows.back().cells.size() >= 2);
    if (counts <= best_counts || !is_common || 2 * blank_first > count) continue;
    if (separator == '\t' && tabs_are_blanks(rows, by_blank)) continue;
    best = separator;
    best_counts = counts;
  }
  return best;
}

std::string separator_name(char separator) {
  switch (separator) {
    case ' ': return "blanks";
    case '\t': return "tabs";
    case ',': return "commas";
    case ';': return "semicolons";
    default: return quote({&separator, 1});
  }
}

TableShape sample_table(Input& input, const ReadOptions& options, const Preamble& preamble) {
  const std::string sample = input.sample();
  const auto stated = options.separator ? options.separator : preamble.separator;
  const char separator = stated ? *stated : detect_separator(sample);
  return {{separator, table_comment_marks}, sample_rows(sample, separator, input.line())};
}

bool TableShape::has_decimal_comma(std::size_t column, std::size_t first) const {
  return std::any_of(
      rows.begin() + static_cast<std::ptrdiff_t>(first), rows.end(), [&](const SampleRow& row) {
        const std::string& cell = row[column];
        return cell.contains(',') && is_numeric(cell) && !could_group_thousands(cell);
      });
}

bool TableShape::starts_with_numbers(std::size_t first) const {
  return first < rows.size() && std::ranges::all_of(
                                    std::span{rows}.subspan(first),
                                    [](const SampleRow& row) { return is_numeric(row[0]); });
}

std::size_t TableShape::heading_rows(
    const std::function<bool(const Cells&)>& is_known_header) const {
  const std::size_t most = std::min(rows.size(), most_title_rows);
  const auto is_words = [&](std::size_t i) {
    return std::ranges::none_of(rows[i].cells, is_numeric);
  };
  for (std::size_t i = 0; i < most; ++i) {
    // Between blanks, a title may have the words but not the table's width.
    const bool fits = dialect.is_delimited() || i + 1 == rows.size() ||
                      rows[i].cells.size() == rows[i + 1].cells.size();
    if (fits && is_words(i) && is_known_header(rows[i].cells)) return i + 1;
  }
  std::size_t count = 0;
  while (count < most && is_words(count)) ++count;
  return count;
}

// Among numbers, `# 3,4` may be a row that was commented out. A list of numbers with no header is
// no spreadsheet's, and may have `# FromNodeId<TAB>ToNodeId` above each of its parts.
void TableShape::expect_rows(std::size_t first, std::size_t width, bool has_header) {
  using enum MarkedLines::Reading;
  if (rows.empty() || (width > 1 && !dialect.is_delimited())) return;
  const bool numbers = starts_with_numbers(first);
  const auto below_header = numbers ? refused : row;
  const auto elsewhere = numbers ? comment : refused;
  dialect.marked = {.width = width,
                    .first_line = first > 0 ? rows[first - 1].line + 1 : rows[0].line,
                    .tag = below_header,
                    .phrase = has_header && width > 1 ? below_header : elsewhere};
}

void TableShape::skip_to(std::size_t first, Input& input) const {
  if (first > 0) input.skip_lines(rows[first - 1].line + 1 - input.line());
}

void TableShape::skip_to(std::size_t top, std::size_t first, Input& input, EdgeSink& sink) const {
  if (top > 0) {
    sink.note(fmt::format("{} above line {} of {} taken as a title: {}",
                          top == 1 ? "the row" : "the rows", rows[top].line, input.name(),
                          quote(rows[0].text)));
  }
  skip_to(first, input);
}

}  // namespace blockgraph
