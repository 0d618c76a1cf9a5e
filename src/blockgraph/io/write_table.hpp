// The one way that results are written.
#pragma once

#include "blockgraph/graph/table.hpp"
#include "blockgraph/io/output_file.hpp"

namespace blockgraph {

enum class TableFormat { tsv, csv, jsonl, ldbc };

/// A cell, a truth, or a list of ids or of cells.
using RowCell = std::variant<Cell, bool, std::vector<Id>, std::vector<Cell>>;

/// A table whose rows are not vertices, such as the answers to queries.
struct TableRows {
  std::vector<std::string> columns;  ///< At least one.
  std::size_t count = 0;
  std::function<RowCell(std::size_t row, std::size_t column)> cell;  ///< For several threads.
  Names ids;               ///< What `Id` cells are shown as.
  bool continues = false;  ///< The file has earlier rows, and so its header.
};

/// By the name of a format or, if that is empty, by the path's extension.
TableFormat table_format(const std::filesystem::path& path, const std::string& name = {});

/// Returns how many CSV cells got a leading `'`, so that a spreadsheet does not evaluate them.
std::uint64_t write_table(const Table& table, TableFormat format, OutputFile& file);
std::uint64_t write_table(const TableRows& rows, TableFormat format, OutputFile& file);

struct RunOfRows {
  std::size_t first;
  std::size_t last;
  bool with_header;
};

/// The same text for some of the rows, passed to `take` in order.
std::uint64_t format_rows(const Table& table, TableFormat format, RunOfRows run,
                          const std::function<void(std::span<const char>)>& take);

/// Appends one value as a `.jsonl` file has it. Throws an `InputError` for text that is not UTF-8.
void append_json(Buffer<char>& out, const RowCell& cell, const Names& ids);

/// One value as text for people, with no quotes round it.
std::string plain_text(const RowCell& cell, const Names& ids);

}  // namespace blockgraph
