// The one way that results are written.
#pragma once

#include "blockgraph/graph/table.hpp"
#include "blockgraph/io/output_file.hpp"

namespace blockgraph {

enum class TableFormat { tsv, csv, jsonl, ldbc };

/// By the name of a format or, if that is empty, by the path's extension.
TableFormat table_format(const std::filesystem::path& path, const std::string& name = {});

/// Returns how many CSV cells got a leading `'`, so that a spreadsheet does not evaluate them.
std::uint64_t write_table(const Table& table, TableFormat format, OutputFile& file);

}  // namespace blockgraph
