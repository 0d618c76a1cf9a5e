#include "blockgraph/io/write_table.hpp"

#include <atomic>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "blockgraph/io/format_in_order.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

using namespace std::string_view_literals;

using Take = std::function<void(std::span<const char>)>;
/// With blanks between ids, and bars between cells, whose texts often have blanks. An item that has
/// its separator or a quote goes in quotes.
template <class Item>
std::string joined(const std::vector<Item>& list, const Names& ids) {
  constexpr char separator = std::is_same_v<Item, Id> ? ' ' : '|';
  std::string text;
  Buffer<char> spelled;
  for (const Item& item : list) {
    spelled.clear();
    append_cell(spelled, item, ids);
    const std::string_view name{spelled.data(), spelled.size()};
    if (&item != list.data()) text += separator;
    if (std::ranges::none_of(name,
                             [](char c) { return c == separator || c == '\t' || c == '"'; })) {
      text += name;
      continue;
    }
    text += '"';
    for (const char c : name) text.append(c == '"' ? 2 : 1, c);
    text += '"';
  }
  return text;
}

class TableWriter {
 public:
  TableWriter(const Names& ids, const std::vector<std::string>& columns, TableFormat format)
      : ids_{ids},
        columns_{columns},
        format_{format},
        separator_{format == TableFormat::tsv    ? '\t'
                   : format == TableFormat::ldbc ? ' '
                                                 : ','} {
    if (format != TableFormat::jsonl) return;
    for (const std::string& column : columns)
      keys_.push_back((keys_.empty() ? "{" : "") + nlohmann::json(column).dump() + ":");
  }

  /// `append_cells(row, out)` calls `start_cell` and then an `append_` for each column.
  template <class AppendCells>
  std::uint64_t write(const Take& take, bool with_header, std::size_t row_count,
                      const AppendCells& append_cells) {
    if (with_header) write_header(take);
    const auto format_row = [&](std::size_t row, Buffer<char>& out) {
      append_cells(row, out);
      if (format_ == TableFormat::jsonl) out.push_back('}');
      out.push_back('\n');
    };
    format_in_order(row_count, format_row, take);
    return guarded_;
  }

  void start_cell(Buffer<char>& out, std::size_t column) const {
    if (column > 0) out.push_back(separator_);
    if (format_ == TableFormat::jsonl) out.append(keys_[column]);
  }

  void append_id(Buffer<char>& out, Id id) {
    Names::Digits digits;
    const std::string_view text = ids_.view(rank(id), digits);
    if (ids_.all_integers && format_ != TableFormat::jsonl) return out.append(text);
    append_text(out, text);
  }

  void append_value(Buffer<char>& out, const Cell& cell, bool counts_hops) {
    if (const auto* id = std::get_if<Id>(&cell)) return append_id(out, *id);
    if (const auto* text = std::get_if<std::string>(&cell)) return append_text(out, *text);
    const auto* real = std::get_if<double>(&cell);
    const bool is_empty = std::holds_alternative<std::monostate>(cell);
    const bool is_null =
        is_empty || (format_ == TableFormat::jsonl && real != nullptr && !std::isfinite(*real));
    if (is_null && (format_ == TableFormat::jsonl || format_ == TableFormat::ldbc)) {
      out.append("null"sv);
    } else if (format_ == TableFormat::ldbc && real != nullptr && std::isinf(*real)) {
      out.append(counts_hops ? "9223372036854775807"sv : "infinity"sv);
    } else if (format_ == TableFormat::ldbc && real != nullptr) {
      fmt::format_to(std::back_inserter(out), "{:.15e}", *real);
    } else {
      append_cell(out, cell, ids_);
    }
  }

  void append_value(Buffer<char>& out, const RowCell& cell) {
    if (const auto* plain = std::get_if<Cell>(&cell)) return append_value(out, *plain, false);
    if (const auto* truth = std::get_if<bool>(&cell))
      return out.append(*truth ? "true"sv : "false"sv);
    if (const auto* ids = std::get_if<std::vector<Id>>(&cell)) return append_list(out, *ids);
    append_list(out, std::get<std::vector<Cell>>(cell));
  }

 private:
  void write_header(const Take& take) {
    if (format_ != TableFormat::tsv && format_ != TableFormat::csv) return;
    Buffer<char> out;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      start_cell(out, column);
      append_text(out, columns_[column]);
    }
    out.push_back('\n');
    take(out);
  }

  template <class Item>
  void append_list(Buffer<char>& out, const std::vector<Item>& list) {
    if (format_ != TableFormat::jsonl) return append_text(out, joined(list, ids_));
    out.push_back('[');
    for (const Item& item : list) {
      if (&item != list.data()) out.push_back(',');
      append_value(out, item, false);
    }
    out.push_back(']');
  }

  void append_text(Buffer<char>& out, std::string_view text) {
    if (format_ == TableFormat::jsonl) return append_json(out, text);
    const bool guarded = format_ == TableFormat::csv && !text.empty() &&
                         "=+-@\t\r"sv.contains(text[0]) && !parse_real(text);
    const bool csv = format_ == TableFormat::csv;
    // Bare, it would be read back without its blanks, or as a comment.
    const bool is_fragile =
        format_ != TableFormat::ldbc &&
        (text.starts_with('#') || text.starts_with('%') || trimmed(text).size() != text.size());
    // A spreadsheet set to semicolons would start a new cell, and so a formula, after one.
    const bool quoted =
        is_fragile || text.starts_with('"') || std::ranges::any_of(text, [&](char c) {
          return c == separator_ || c == '\n' || c == '\r' ||
                 (csv && (c == '"' || c == ';' || c == '\t'));
        });
    if (quoted) out.push_back('"');
    if (guarded) {
      out.push_back('\'');
      ++guarded_;
    }
    if (!quoted) return out.append(text);
    for (const char c : text) out.resize(out.size() + (c == '"' ? 2 : 1), c);
    out.push_back('"');
  }

  static void append_json(Buffer<char>& out, std::string_view text) {
    if (std::ranges::all_of(text,
                            [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; })) {
      out.push_back('"');
      out.append(text);
      out.push_back('"');
      return;
    }
    try {
      out.append(nlohmann::json(text).dump());
    } catch (const nlohmann::json::type_error&) {
      throw InputError{
          fmt::format("{} is not UTF-8, so JSON cannot carry it. Write a .tsv file, or convert "
                      "the input to UTF-8.",
                      quote(text))};
    }
  }

  const Names& ids_;
  const std::vector<std::string>& columns_;
  TableFormat format_;
  char separator_;
  std::vector<std::string> keys_;
  std::atomic<std::uint64_t> guarded_ = 0;
};

}  // namespace

TableFormat table_format(const std::filesystem::path& path, const std::string& name) {
  const std::string extension = lowercase(path.extension().string());
  const std::string chosen = !name.empty() || extension.empty() ? name : extension.substr(1);
  if (chosen == "tsv" || chosen == "txt" || chosen.empty()) return TableFormat::tsv;
  if (chosen == "csv") return TableFormat::csv;
  if (chosen == "jsonl" || chosen == "ndjson") return TableFormat::jsonl;
  if (chosen == "ldbc") return TableFormat::ldbc;
  throw UsageError{
      fmt::format("cannot tell the format of {} from {}. End its name with .tsv, .csv or .jsonl, "
                  "or add --output-format.",
                  path.string(), quote(extension))};
}

std::uint64_t write_table(const Table& table, TableFormat format, OutputFile& file) {
  return format_rows(table, format, {0, table.row_count(), true},
                     std::bind_front(&OutputFile::write, &file));
}

std::uint64_t format_rows(const Table& table, TableFormat format, RunOfRows run, const Take& take) {
  std::vector<std::string> columns{"vertex"};
  for (const Column& column : table.columns) columns.push_back(column.name);
  TableWriter writer{table.ids, columns, format};
  return writer.write(
      take, run.with_header, run.last - run.first, [&](std::size_t row, Buffer<char>& out) {
        const Id id = table.row(run.first + row);
        writer.start_cell(out, 0);
        writer.append_id(out, id);
        for (std::size_t i = 0; i < table.columns.size(); ++i) {
          writer.start_cell(out, i + 1);
          writer.append_value(out, table.columns[i].cell(id), table.columns[i].counts_hops);
        }
      });
}

std::uint64_t write_table(const TableRows& rows, TableFormat format, OutputFile& file) {
  TableWriter writer{rows.ids, rows.columns, format};
  const Take take = std::bind_front(&OutputFile::write, &file);
  return writer.write(take, !rows.continues, rows.count, [&](std::size_t row, Buffer<char>& out) {
    for (std::size_t column = 0; column < rows.columns.size(); ++column) {
      writer.start_cell(out, column);
      writer.append_value(out, rows.cell(row, column));
    }
  });
}

std::string plain_text(const RowCell& cell, const Names& ids) {
  if (const auto* plain = std::get_if<Cell>(&cell)) return cell_text(*plain, ids);
  if (const auto* truth = std::get_if<bool>(&cell)) return *truth ? "true" : "false";
  if (const auto* list = std::get_if<std::vector<Id>>(&cell)) return joined(*list, ids);
  return joined(std::get<std::vector<Cell>>(cell), ids);
}

void append_json(Buffer<char>& out, const RowCell& cell, const Names& ids) {
  TableWriter{ids, {}, TableFormat::jsonl}.append_value(out, cell);
}

}  // namespace blockgraph
