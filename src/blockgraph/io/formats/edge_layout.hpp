// Works out, from a sample, which row of an edge table is its header and which columns are the
// ends. Where a wrong guess would change the graph, it asks instead.
#pragma once

#include "blockgraph/io/formats/table_shape.hpp"

namespace blockgraph {

struct EdgeLayout {
  std::size_t top = 0;  ///< The first sample row that is not a title.
  bool has_header = false;
  bool doubts_first_row = false;  ///< It is read as an edge, though it is like no other.
  Cells names;                    ///< Of every column: from the header, from a comment, or made up.
  std::size_t source = 0;
  std::size_t target = 1;
  std::optional<std::size_t> weight;
  bool has_dictionaries = false;  ///< Rows end like NetworkX's `{'weight': 3}`.

  std::size_t first_data_row() const { return top + (has_header ? 1 : 0); }
};

EdgeLayout find_edge_layout(const TableShape& shape, const Preamble& preamble, const Input& input,
                            const ReadOptions& options);

/// The advice for a row with more fields than an edge has.
inline constexpr const char* adjacency_advice =
    "If each row lists a vertex and then its neighbours, add --format adjacency (or, for a METIS "
    "file, --format metis).";

}  // namespace blockgraph
