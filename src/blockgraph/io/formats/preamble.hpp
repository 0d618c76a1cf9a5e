// The comments above a table, and what they declare.
#pragma once

#include "blockgraph/io/edge_sink.hpp"

namespace blockgraph {

struct Preamble {
  std::optional<char> separator;  ///< From a spreadsheet's `sep=;` line.
  std::string last_comment;       ///< Without its mark: it may name the columns.
  std::uint64_t tag_line = 0;  ///< Of the first comment that is one word, as `#cats` is, or zero.
  std::string tag;
  bool konect = false;
  bool bipartite = false;  ///< KONECT's `bip`: the two columns number different vertices.

  std::uint64_t counts_line = 0;  ///< Where SNAP or KONECT gives the size, or zero.
  double edges = 0;
  double vertices = 0;
};

/// Consumes the comments and empty lines at the top, and tells the sink any direction they declare.
Preamble read_preamble(Input& input, EdgeSink& sink);

/// The same for a table that is not a graph, whose comments declare nothing.
Preamble read_preamble(Input& input);

/// The separator that a spreadsheet's `sep=;` line names, if the line is one.
std::optional<char> stated_separator(std::string_view line);

}  // namespace blockgraph
