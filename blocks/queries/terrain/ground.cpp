#include "blocks/queries/terrain/ground.hpp"

#include <numbers>

#include <fmt/core.h>

#include "blockgraph/graph/documents.hpp"
#include "blockgraph/graph/name_pool.hpp"
#include "blockgraph/support/parallel.hpp"

namespace blockgraph {
namespace {

constexpr double equatorial_radius = 6378137;  // WGS 84
constexpr double flattening = 1 / 298.257223563;
constexpr double squared_eccentricity = flattening * (2 - flattening);

double size_of(const std::string& unit) {
  return unit == "degrees"   ? std::numbers::pi / 180
         : unit == "feet"    ? 0.3048
         : unit == "us-feet" ? 1200.0 / 3937
                             : 1;
}

void require_grid(const Graph& graph, bool is_one) {
  if (is_one) return;
  throw InputError{graph.origin.name +
                   " is not a whole ESRI ASCII grid. Give the grid, or a store of it, without a "
                   "filter or updates."};
}

bool fits_the_globe(const GridShape& grid) {
  const double dx = grid.cell_width;
  const double dy = 0.501 * grid.cell_height;
  return grid.left + dx >= -180 && grid.right() - dx <= 360 && grid.bottom + dy >= -90 &&
         grid.top() - dy <= 90;
}

/// The cell sizes of SRTM, NED, GMTED and their like, which no grid in metres has.
bool is_in_arc_seconds(double size) {
  return std::ranges::any_of(
      std::array{1 / 9.0, 1 / 3.0, 1.0, 2.0, 3.0, 7.5, 15.0, 30.0, 60.0},
      [&](double seconds) { return std::abs(size * 3600 / seconds - 1) < 1e-3; });
}

std::string map_units(const GridShape& grid, const std::string& name) {
  if (grid.units == "other")
    throw UsageError{
        "the .prj file beside " + name +
        " names a unit that is not known here. Give --units, or project the grid to metres."};
  if (grid.units != GridShape::unstated) return grid.units;
  if (!fits_the_globe(grid)) return "metres";
  if (is_in_arc_seconds(grid.cell_height)) return "degrees";
  const bool starts_at_zero =
      std::max(std::abs(grid.left), std::abs(grid.bottom)) <= grid.cell_height;
  const bool spans_the_globe = grid.right() - grid.left >= 360;
  if (grid.cell_height >= 1 && !spans_the_globe && (grid.cell_height > 1 || starts_at_zero))
    return "metres";
  throw UsageError{
      fmt::format("{} has cells of {} from {}, {}, which could be degrees or metres. Say which, "
                  "with --units degrees or --units metres.",
                  name, grid.cell_height, grid.left, grid.bottom)};
}

GridShape with_units(const Graph& graph, std::string units, std::string height_units) {
  GridShape grid = Ground::shape_of(graph);
  const std::string& name = graph.origin.name;
  for (std::string* unit : {&units, &height_units}) {
    if (*unit == "meters") *unit = "metres";
  }
  grid.units = units != GridShape::unstated ? units : map_units(grid, name);
  if (grid.units == "degrees" && !fits_the_globe(grid)) {
    throw UsageError{
        fmt::format("{} runs from {}, {} to {}, {}, which cannot be degrees. Give other --units.",
                    name, grid.left, grid.bottom, grid.right(), grid.top())};
  }
  if (height_units != GridShape::unstated) grid.height_units = height_units;
  if (grid.height_units != GridShape::unstated) return grid;
  if (grid.units.ends_with("feet"))
    throw UsageError{name +
                     " has its coordinates in feet, but its heights could be in metres. Say which, "
                     "with --height-units."};
  grid.height_units = "metres";
  return grid;
}

}  // namespace

GridShape Ground::shape_of(const Graph& graph) {
  const Attribute* texts = find_attribute(graph.vertex_attributes, grid_attribute::shape);
  const auto shape = texts != nullptr && texts->values.count == 1
                         ? GridShape::from_text(texts->values.text(0))
                         : std::nullopt;
  require_grid(graph,
               shape && graph.vertex_count() == shape->tiles_across() * shape->tiles_down() &&
                   std::uint64_t{shape->columns} * shape->rows <= most_elements &&
                   find_attribute(graph.vertex_attributes, grid_attribute::heights) != nullptr);
  return *shape;
}

Index Ground::read_heights(const Graph& graph) {
  const GridShape grid = shape_of(graph);
  const Attribute& tiles = *find_attribute(graph.vertex_attributes, grid_attribute::heights);
  Buffer<double> heights{std::size_t{grid.columns} * grid.rows};
  parallel_for(graph.vertex_count(), [&](std::size_t tile, unsigned /*thread*/) {
    const std::string text = tiles.text(tile);
    const std::size_t left = tile % grid.tiles_across() * GridShape::tile_side;
    const std::size_t top = tile / grid.tiles_across() * GridShape::tile_side;
    std::string_view rest = text;
    for (std::size_t row = top; row < std::min<std::size_t>(top + GridShape::tile_side, grid.rows);
         ++row) {
      for (std::size_t column = left;
           column < std::min<std::size_t>(left + GridShape::tile_side, grid.columns); ++column) {
        const std::string_view word = rest.substr(0, rest.find(' '));
        const auto height = word == grid_attribute::no_height ? NAN : parse_real(word);
        require_grid(graph, height && word.size() < rest.size());
        heights[row * grid.columns + column] = *height;
        rest.remove_prefix(word.size() + 1);
      }
    }
  });
  Index index;
  index.add(std::move(heights));
  return index;
}

Ground::Ground(const Graph& graph, const Index& heights, std::string units,
               std::string height_units)
    : shape_{with_units(graph, std::move(units), std::move(height_units))},
      storage_{heights},
      heights_{heights.part<double>(0)},
      map_unit_{size_of(shape_.units)},
      height_unit_{size_of(shape_.height_units)} {
  Index::require(heights_.size() == std::size_t{shape_.columns} * shape_.rows);
  const double middle = (shape_.rows - 1) / 2.0;
  cell_width_ = distance(position({0, middle}), position({1, middle}));
  cell_height_ = distance(position({0, middle - 0.5}), position({0, middle + 0.5}));
}

std::pair<std::uint32_t, std::uint32_t> Ground::square_at(double across, double down) const {
  const auto within = [](double at, std::uint32_t cells) {
    return static_cast<std::uint32_t>(std::max(0.0, std::min(at, cells - 2.0)));
  };
  return {within(across, shape_.columns), within(down, shape_.rows)};
}

Spot Ground::spot_in(std::uint32_t column, std::uint32_t row, double across, double down) const {
  const auto along = [&](std::uint32_t side) {
    return std::lerp(height(column, side), height(column + 1, side), across - column);
  };
  return {across, down, std::lerp(along(row), along(row + 1), down - row)};
}

std::pair<double, double> Ground::slope(std::uint32_t column, std::uint32_t row, double across,
                                        double down) const {
  const auto at = [&](double a, double d) {
    return metres_high(spot_in(column, row, a, d).height);
  };
  return {(at(column + 1, down) - at(column, down)) / cell_width_,
          (at(across, row + 1) - at(across, row)) / cell_height_};
}

Ground::Meridian Ground::meridian(double across) const {
  const double length = across * shape_.cell_width * map_unit_;
  return in_degrees() ? Meridian{std::cos(length), std::sin(length)} : Meridian{length, 0};
}

Ground::Parallel Ground::parallel(double down) const {
  if (!in_degrees()) return {1, down * shape_.cell_height * map_unit_};
  const double latitude = y(down) * map_unit_;
  const double sine = std::sin(latitude);
  const double normal = equatorial_radius / std::sqrt(1 - squared_eccentricity * sine * sine);
  return {normal * std::cos(latitude), normal * (1 - squared_eccentricity) * sine};
}

}  // namespace blockgraph
