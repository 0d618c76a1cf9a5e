// What an ESRI ASCII grid says of itself: its first lines, and the .prj file beside it.
#pragma once

#include "blockgraph/graph/grid_shape.hpp"
#include "blockgraph/io/input.hpp"

namespace blockgraph {

struct GridHeader {
  GridShape shape;
  double no_data = -9999;  ///< The format's default.
};

/// Consumes the lines before the heights.
GridHeader read_grid_header(Input& input);

/// A finite number with a decimal point or a decimal comma, or NaN for the word `nan`.
std::optional<double> grid_number(std::string_view text);

}  // namespace blockgraph
