#pragma once

#include "blockgraph/graph/graph.hpp"
#include "blockgraph/io/output_file.hpp"

namespace blockgraph {

enum class GraphFormat { edge_list, csv, tsv, dimacs, matrix_market, metis };

/// By extension. Throws for one that would be read back as something else.
GraphFormat graph_format(const std::filesystem::path& path);

/// Writes a graph whose ids are 0, 1, 2, ..., with its direction. Formats that count vertices from
/// 1 add one to each id.
void write_graph(const Graph& graph, GraphFormat format, OutputFile& file);

}  // namespace blockgraph
