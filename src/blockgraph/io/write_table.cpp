#include "blockgraph/io/write_table.hpp"

#include <atomic>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

using namespace std::string_view_literals;

class TableWriter {
 public:
  TableWriter(const Table& table, TableFormat format)
      : table_{table},
        format_{format},
        separator_{format == TableFormat::tsv    ? '\t'
                   : format == TableFormat::ldbc ? ' '
                                                 : ','} {
    if (format != TableFormat::jsonl) return;
    for (const Column& column : table.columns)
      keys_.push_back(nlohmann::json(column.name).dump() + ":");
  }

  Buffer<char> header() {
    Buffer<char> out;
    if (format_ != TableFormat::tsv && format_ != TableFormat::csv) return out;
    out.append("vertex"sv);
    for (const Column& column : table_.columns) {
      out.push_back(separator_);
      append_text(out, column.name);
    }
    out.push_back('\n');
    return out;
  }

  void append_row(Buffer<char>& out, Id id) {
    const bool json = format_ == TableFormat::jsonl;
    if (json) out.append("{\"vertex\":"sv);
    append_id(out, id);
    for (std::size_t i = 0; i < table_.columns.size(); ++i) {
      out.push_back(separator_);
      if (json) out.append(keys_[i]);
      append_value(out, table_.columns[i].cell(id), table_.columns[i]);
    }
    if (json) out.push_back('}');
    out.push_back('\n');
  }

  std::uint64_t guarded_cells() const { return guarded_; }

 private:
  void append_id(Buffer<char>& out, Id id) {
    Names::Digits digits;
    const std::string_view text = table_.ids.view(rank(id), digits);
    if (table_.ids.all_integers && format_ != TableFormat::jsonl) return out.append(text);
    append_text(out, text);
  }

  void append_value(Buffer<char>& out, const Cell& cell, const Column& column) {
    if (const auto* id = std::get_if<Id>(&cell)) return append_id(out, *id);
    if (const auto* text = std::get_if<std::string>(&cell)) return append_text(out, *text);
    const auto* real = std::get_if<double>(&cell);
    const bool is_empty = std::holds_alternative<std::monostate>(cell);
    const bool is_null =
        is_empty || (format_ == TableFormat::jsonl && real != nullptr && !std::isfinite(*real));
    if (is_null && (format_ == TableFormat::jsonl || format_ == TableFormat::ldbc)) {
      out.append("null"sv);
    } else if (format_ == TableFormat::ldbc && real != nullptr && std::isinf(*real)) {
      out.append(column.counts_hops ? "9223372036854775807"sv : "infinity"sv);
    } else if (format_ == TableFormat::ldbc && real != nullptr) {
      fmt::format_to(std::back_inserter(out), "{:.15e}", *real);
    } else {
      append_cell(out, cell, table_.ids);
    }
  }

  void append_text(Buffer<char>& out, std::string_view text) {
    if (format_ == TableFormat::jsonl) return append_json(out, text);
    const bool guarded = format_ == TableFormat::csv && !text.empty() &&
                         "=+-@\t\r"sv.find(text[0]) != std::string_view::npos && !parse_real(text);
    const bool csv = format_ == TableFormat::csv;
    // A spreadsheet set to semicolons would start a new cell, and so a formula, after one.
    const bool quoted = text.starts_with('"') || std::ranges::any_of(text, [&](char c) {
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

  const Table& table_;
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
  TableWriter writer{table, format};
  file.write(writer.header());
  file.write_rows(table.row_count(), [&](std::size_t row, Buffer<char>& out) {
    writer.append_row(out, table.row(row));
  });
  return writer.guarded_cells();
}

}  // namespace blockgraph
