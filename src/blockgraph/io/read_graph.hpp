#pragma once

#include "blockgraph/graph/graph.hpp"
#include "blockgraph/io/read_options.hpp"

namespace blockgraph {

using Paths = std::vector<std::filesystem::path>;

/// Reads files, folders of parts, or `-` for standard input, as one graph.
Graph read_graph(const Paths& paths, const ReadOptions& options = {});

/// Reads text as if it were a file of that name.
Graph parse_graph(const std::string& name, std::string text, const ReadOptions& options = {});

/// Whether the files can be read with `options.ranks`.
bool can_be_shared(const Paths& paths, const ReadOptions& options);

/// Every file that `read_graph` would open.
Paths files_to_read(const Paths& paths, const ReadOptions& options);

std::vector<std::string> format_names();

}  // namespace blockgraph
