#include "blockgraph/graph/grid_shape.hpp"

#include <cmath>
#include <sstream>

#include <fmt/core.h>

namespace blockgraph {

std::string GridShape::text() const {
  return fmt::format("{} {} {} {} {} {} {} {}", columns, rows, left, bottom, cell_width,
                     cell_height, units, height_units);
}

std::optional<GridShape> GridShape::from_text(const std::string& text) {
  GridShape grid;
  std::istringstream in{text};
  in.imbue(std::locale::classic());
  in >> grid.columns >> grid.rows >> grid.left >> grid.bottom >> grid.cell_width >>
      grid.cell_height >> grid.units >> grid.height_units;
  const bool possible = in && grid.columns - 1 < longest_side && grid.rows - 1 < longest_side &&
                        grid.cell_width > 0 && grid.cell_height > 0 &&
                        std::isfinite(grid.right()) && std::isfinite(grid.top());
  return possible ? std::optional{grid} : std::nullopt;
}

}  // namespace blockgraph
