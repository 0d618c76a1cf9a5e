#include "blockgraph/study/text_table.hpp"

#include <fmt/format.h>

#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

using Texts = std::vector<std::string>;
using Escape = std::string (*)(char);

std::string in_markdown(char c) {
  const bool is_markup = std::string_view{R"(\`*_[]<>|&~$!)"}.contains(c);
  return is_markup ? std::string{'\\', c} : std::string{c};
}

std::string in_latex(char c) {
  switch (c) {
    case '\\': return R"(\textbackslash{})";
    case '~': return R"(\textasciitilde{})";
    case '^': return R"(\textasciicircum{})";
    case '<': return R"(\textless{})";
    case '>': return R"(\textgreater{})";
    case '|': return R"(\textbar{})";
    // At the start of a row, these would be taken as options of the last row's end.
    case '[':
    case '*': return {'{', c, '}'};
    default:
      return !std::string_view{"&%$#_{}"}.contains(c) ? std::string{c} : std::string{'\\', c};
  }
}

/// Each row as a line, with its cells escaped and padded to their columns' widths.
Texts aligned(TextTable table, Escape escape, const char* start, const char* between,
              const char* end) {
  std::vector<std::size_t> widths(table.rows[0].size());
  for (Texts& row : table.rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      for (const char c : printable(std::exchange(row[i], {}))) row[i] += escape(c);
      const auto letters = std::ranges::count_if(row[i], [](char c) { return (c & 0xc0) != 0x80; });
      widths[i] = std::max(widths[i], static_cast<std::size_t>(letters));
    }
  }
  Texts lines;
  for (Texts& row : table.rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      row[i] = i < table.labels ? fmt::format("{:<{}}", row[i], widths[i])
                                : fmt::format("{:>{}}", row[i], widths[i]);
    std::string line = fmt::format("{}{}{}", start, fmt::join(row, between), end);
    line.erase(line.find_last_not_of(' ') + 1);
    lines.push_back(line + "\n");
  }
  return lines;
}

std::string joined(std::span<const std::string> lines) {
  return fmt::format("{}", fmt::join(lines, ""));
}

}  // namespace

std::string TextTable::plain() const {
  return joined(aligned(*this, [](char c) { return std::string{c}; }, "", "  ", ""));
}

std::string TextTable::markdown() const {
  const Texts lines = aligned(*this, in_markdown, "| ", " | ", " |");
  std::string rule = "|";
  for (std::size_t i = 0; i < rows[0].size(); ++i) rule += i < labels ? "---|" : "--:|";
  return lines[0] + rule + "\n" + joined(std::span{lines}.subspan(1));
}

std::string TextTable::latex() const {
  const Texts lines = aligned(*this, in_latex, "", " & ", R"( \\)");
  return fmt::format(
      "% Needs "
      "\\usepackage{{booktabs}}.\n\\begin{{tabular}}{{{}{}}}\n\\toprule\n{}\\midrule\n{}"
      "\\bottomrule\n\\end{{tabular}}\n",
      std::string(labels, 'l'), std::string(rows[0].size() - labels, 'r'), lines[0],
      joined(std::span{lines}.subspan(1)));
}

std::string rounded(double number) {
  if (number >= 99.95) return with_commas(static_cast<std::uint64_t>(std::llround(number)));
  const int decimals = number <= 0 ? 0 : 2 - static_cast<int>(std::floor(std::log10(number)));
  return fmt::format("{:.{}f}", number, std::min(decimals, 6));
}

TextTable summary_table(const Study& study, const std::vector<Line>& lines) {
  const std::vector<std::size_t> dimensions = varying_dimensions(study);
  TextTable table{{{}}, dimensions.size()};
  for (const std::size_t i : dimensions) table.rows[0].push_back(study.dimensions[i]);
  for (const char* heading :
       {"blocks", "rounds", "messages", "compute ms", "predicted ms", "total ms", "speed-up"})
    table.rows[0].emplace_back(heading);

  for (const Line& line : lines) {
    Texts& row = table.rows.emplace_back();
    for (const std::size_t i : dimensions) row.push_back(line.labels[i]);
    const Record record = median_record(study, line);
    const auto cell = [&](const char* name) {
      return std::ranges::find(record, name, &Record::value_type::first)->second;
    };
    for (const char* name : {"blocks", "rounds", "messages_between_workers"}) {
      const double count = cell_number(cell(name));
      row.push_back(std::isnan(count) ? "" : with_commas(static_cast<std::uint64_t>(count)));
    }
    for (const char* name : {"compute_seconds", "predicted_compute_seconds", "total_seconds"}) {
      const double seconds = cell_number(cell(name));
      row.push_back(std::isnan(seconds) ? "" : rounded(1000 * seconds));
    }
    row.push_back(line.result.ok() ? rounded(line.baseline_seconds / median(line.seconds()))
                                   : std::get<std::string>(cell("status")));
  }
  return table;
}

}  // namespace blockgraph
