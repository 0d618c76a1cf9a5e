#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace blockgraph {

/// Where a grid of heights lies on its map, and how it is divided into tiles.
struct GridShape {
  static constexpr std::uint32_t tile_side = 32;
  static constexpr std::uint32_t longest_side = 1 << 20;
  static constexpr const char* unstated = "auto";

  std::uint32_t columns = 0;
  std::uint32_t rows = 0;
  double left = 0;  ///< Of the outer edge of the cells.
  double bottom = 0;
  double cell_width = 0;
  double cell_height = 0;
  std::string units = unstated;  ///< metres, degrees, feet, us-feet or other, if a file says.
  std::string height_units = unstated;

  double right() const { return left + columns * cell_width; }
  double top() const { return bottom + rows * cell_height; }

  std::uint32_t tiles_across() const { return (columns + tile_side - 1) / tile_side; }
  std::uint32_t tiles_down() const { return (rows + tile_side - 1) / tile_side; }
  std::uint32_t tile_of(std::uint32_t column, std::uint32_t row) const {
    return row / tile_side * tiles_across() + column / tile_side;
  }

  std::string text() const;
  /// None unless the text is that of a possible grid.
  static std::optional<GridShape> from_text(const std::string& text);
};

}  // namespace blockgraph
