#include "blocks/queries/terrain/mesh.hpp"

#include <fmt/core.h>

#include "blockgraph/program/query/kind.hpp"

namespace blockgraph {
namespace {

/// In cells: what rounding may do to map coordinates.
constexpr double slack = 1e-6;

/// Of a sample of the squares. Cliffs count as no more than 8 in 1.
double mean_slope(const Ground& ground) {
  const GridShape& grid = ground.shape();
  double sum = 0;
  double count = 0;
  for (std::uint32_t row = 0; row < grid.rows; row += grid.rows / 256 + 1) {
    for (std::uint32_t column = 0; column < grid.columns; column += grid.columns / 256 + 1) {
      if (!ground.is_whole(column, row)) continue;
      const auto [eastwards, southwards] = ground.slope(column, row, column + 0.5, row + 0.5);
      sum += std::min(8.0, std::hypot(eastwards, southwards));
      ++count;
    }
  }
  return sum / std::max(count, 1.0);
}

/// A route between two of the mesh's directions, an angle t apart, is about t^2 / 8 too long. The
/// angle is 1 / pieces on a flat square, and grows as a slope or the latitude stretches the square.
std::uint32_t usual_pieces(const Ground& ground) {
  constexpr double widest_angle = 0.236;  // An error of 0.7%.
  const double aspect = ground.cell_width() / ground.cell_height();
  const double stretch = std::hypot(1, mean_slope(ground)) * std::max(aspect, 1 / aspect);
  return static_cast<std::uint32_t>(std::fmin(std::ceil(stretch / widest_angle), 40));
}

std::uint32_t pieces_for(const Ground& ground, double epsilon) {
  const double side = std::max(ground.cell_width(), ground.cell_height());
  const double pieces = std::max(1.0, std::ceil(side / epsilon - slack));
  if (pieces <= Mesh::most_pieces) return static_cast<std::uint32_t>(pieces);
  throw UsageError{
      fmt::format("an epsilon of {} m would cut the grid's cells of {:.6g} m into over {} pieces. "
                  "Give {:.6g} or more.",
                  epsilon, side, Mesh::most_pieces, side / (Mesh::most_pieces - 0.01))};
}

}  // namespace

Mesh::Mesh(Ground ground, std::optional<double> epsilon)
    : ground_{std::move(ground)},
      pieces_{epsilon ? pieces_for(ground_, *epsilon) : usual_pieces(ground_)} {
  for (std::uint32_t k = 0; k < pieces_; ++k) shares_.push_back(static_cast<double>(k) / pieces_);
  for (std::uint32_t column = 0; column < ground_.shape().columns; ++column) {
    for (const double share : shares_) meridians_.push_back(ground_.meridian(column + share));
  }
  for (std::uint32_t row = 0; row < ground_.shape().rows; ++row) {
    for (const double share : shares_) parallels_.push_back(ground_.parallel(row + share));
  }
}

bool Mesh::exists(MeshPoint p) const {
  return (p.east == 0 || p.south == 0) && ground_.has_data(p.column, p.row) &&
         ground_.has_data(p.column + (p.east > 0 ? 1 : 0), p.row + (p.south > 0 ? 1 : 0));
}

End Mesh::end_at(double x, double y, const char* what) const {
  const GridShape& grid = ground_.shape();
  const double across = (x - grid.left) / grid.cell_width - 0.5;
  const double down = (grid.top() - y) / grid.cell_height - 0.5;
  if (std::min(across, down) < -0.5 - slack || across > grid.columns - 0.5 + slack ||
      down > grid.rows - 0.5 + slack) {
    throw BadQuery{BadQuery::Fault::unknown,
                   fmt::format("{} {}, {} is outside the grid, where x runs from {:.12g} to "
                               "{:.12g} and y from {:.12g} to {:.12g}",
                               what, x, y, grid.left, grid.right(), grid.bottom, grid.top())};
  }
  const auto nearest = [](double at, std::uint32_t count) {
    return static_cast<std::uint32_t>(std::clamp(std::round(at), 0.0, count - 1.0));
  };
  const MeshPoint cell{nearest(across, grid.columns), nearest(down, grid.rows)};
  if (!exists(cell)) {
    throw BadQuery{BadQuery::Fault::unknown,
                   fmt::format("{} {}, {} is on NODATA, in row {} and column {} of the grid", what,
                               x, y, cell.row + 1, cell.column + 1)};
  }
  const std::uint32_t east = nearest(across * pieces_, grid.columns * pieces_);
  const std::uint32_t south = nearest(down * pieces_, grid.rows * pieces_);
  const MeshPoint p{east / pieces_, south / pieces_, east % pieces_, south % pieces_};
  if (exists(p) && std::hypot(spot(p).across - across, spot(p).down - down) <= slack)
    return {spot(p), p, true};
  const auto [column, row] = ground_.square_at(across, down);
  if (ground_.is_whole(column, row)) return {ground_.spot_in(column, row, across, down)};
  // Beside NODATA the slope is unknown, so the cell is taken to be level.
  return {{across, down, height(cell)}, cell};
}

std::vector<MeshPoint> Mesh::points_near(const End& end) const {
  if (end.anchor.exists()) return {end.anchor};
  std::vector<MeshPoint> points;
  const auto [first_column, first_row] =
      ground_.square_at(end.spot.across - reach, end.spot.down - reach);
  for (std::uint32_t row = first_row; row <= end.spot.down + reach; ++row) {
    for (std::uint32_t column = first_column; column <= end.spot.across + reach; ++column) {
      for (std::uint32_t k = 0; k < points_per_cell(); ++k) {
        const MeshPoint p =
            k < pieces_ ? MeshPoint{column, row, k, 0} : MeshPoint{column, row, 0, k + 1 - pieces_};
        if (exists(p) && is_near(end, p)) points.push_back(p);
      }
    }
  }
  return points;
}

/// Straight on the map, and on the ground at each side that it crosses.
Line Mesh::draped(const Spot& from, const Spot& to) const {
  std::vector<double> cuts{0, 1};
  for (const auto& [a, b] : {std::pair{from.across, to.across}, std::pair{from.down, to.down}}) {
    for (auto side = std::lround(std::ceil(std::min(a, b) + slack)); side < std::max(a, b) - slack;
         ++side)
      cuts.push_back((side - a) / (b - a));
  }
  std::ranges::sort(cuts);
  const auto at = [&](double share) {
    return std::pair{std::lerp(from.across, to.across, share),
                     std::lerp(from.down, to.down, share)};
  };
  Line line{from};
  for (std::size_t i = 1; i < cuts.size(); ++i) {
    if (cuts[i] - cuts[i - 1] < 1e-12) continue;
    const auto middle = at((cuts[i - 1] + cuts[i]) / 2);
    const auto [column, row] = ground_.square_at(middle.first, middle.second);
    if (!ground_.is_whole(column, row)) return {};
    line.push_back(ground_.spot_in(column, row, at(cuts[i]).first, at(cuts[i]).second));
  }
  line.back() = to;
  return line;
}

Line Mesh::link(const End& end, MeshPoint p) const {
  if (end.is_on_mesh) return {end.spot};
  return end.anchor.exists() ? Line{end.spot, spot(p)} : draped(end.spot, spot(p));
}

Line Mesh::link(const End& from, const End& to) const {
  if (from.anchor.exists() && to.anchor.exists())
    return from.anchor == to.anchor ? Line{from.spot, to.spot} : Line{};
  const double apart = std::max(std::abs(from.spot.across - to.spot.across),
                                std::abs(from.spot.down - to.spot.down));
  // The mesh stops half a cell short of the grid's edge, so a route along that rim would stray.
  const auto is_on_rim = [&](const Spot& spot) {
    const GridShape& grid = ground_.shape();
    return std::min({spot.across, spot.down, grid.columns - 1 - spot.across,
                     grid.rows - 1 - spot.down}) < 0;
  };
  return apart <= 2 * reach || is_on_rim(from.spot) || is_on_rim(to.spot)
             ? draped(from.spot, to.spot)
             : Line{};
}

double Mesh::length(const Line& line) const {
  double sum = line.empty() ? infinity : 0;
  for (std::size_t i = 1; i < line.size(); ++i)
    sum += distance(ground_.position(line[i - 1]), ground_.position(line[i]));
  return sum;
}

}  // namespace blockgraph
