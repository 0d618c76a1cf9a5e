// A grid's heights, and how far apart its places are in metres.
#pragma once

#include <cmath>

#include "blockgraph/graph/grid_shape.hpp"
#include "blockgraph/program/query/setup.hpp"

namespace blockgraph {

/// A place on the ground. The centre of the north-west cell is at 0, 0, and a cell is 1 by 1.
struct Spot {
  double across = 0;
  double down = 0;
  double height = 0;  ///< In the grid's own unit.
};

/// Metres along three axes for a place at sea level, and a fourth for its height. A grid in degrees
/// thus lies on the globe, and a straight line is still never longer than a route.
struct Position {
  double x, y, z, height;

  friend double squared_distance(const Position& a, const Position& b) {
    const auto square = [](double length) { return length * length; };
    return square(a.x - b.x) + square(a.y - b.y) + square(a.z - b.z) + square(a.height - b.height);
  }
  friend double distance(const Position& a, const Position& b) {
    return std::sqrt(squared_distance(a, b));
  }
};

/// A height belongs to the centre of its cell. A *square* lies between four neighbouring centres,
/// and is named by its north-west one.
class Ground {
 public:
  /// What a position takes from how far across it is, and from how far down.
  struct Meridian {
    double cosine, sine;
  };
  struct Parallel {
    double radius, z;
  };

  /// Throws a `UsageError` that asks for any unit that is in doubt. Both may be "auto".
  Ground(const Graph& graph, const Index& heights, std::string units, std::string height_units);

  /// These throw an `InputError` unless the graph is a whole grid.
  static GridShape shape_of(const Graph& graph);
  static Index read_heights(const Graph& graph);

  const GridShape& shape() const { return shape_; }
  bool in_degrees() const { return shape_.units == "degrees"; }
  double metres_high(double height) const { return height * height_unit_; }

  /// NaN for NODATA.
  double height(std::uint32_t column, std::uint32_t row) const {
    return heights_[std::size_t{row} * shape_.columns + column];
  }
  /// These are false outside the grid, and so for the column or row before zero.
  bool has_data(std::uint32_t column, std::uint32_t row) const {
    return column < shape_.columns && row < shape_.rows && !std::isnan(height(column, row));
  }
  bool is_whole(std::uint32_t column, std::uint32_t row) const {
    return has_data(column, row) && has_data(column + 1, row) && has_data(column, row + 1) &&
           has_data(column + 1, row + 1);
  }

  /// The outermost squares extend to the grid's edge.
  std::pair<std::uint32_t, std::uint32_t> square_at(double across, double down) const;
  /// By bilinear interpolation in a whole square.
  Spot spot_in(std::uint32_t column, std::uint32_t row, double across, double down) const;
  /// Metres of rise for each metre eastwards and southwards, in a whole square.
  std::pair<double, double> slope(std::uint32_t column, std::uint32_t row, double across,
                                  double down) const;

  Meridian meridian(double across) const;
  Parallel parallel(double down) const;
  Position position(const Meridian& m, const Parallel& p, double height) const {
    return {p.radius * m.cosine, p.radius * m.sine, p.z, metres_high(height)};
  }
  Position position(const Spot& spot) const {
    return position(meridian(spot.across), parallel(spot.down), spot.height);
  }

  /// Map coordinates.
  double x(double across) const { return shape_.left + (across + 0.5) * shape_.cell_width; }
  double y(double down) const { return shape_.top() - (down + 0.5) * shape_.cell_height; }

  /// Of a cell in the middle of the grid, in metres.
  double cell_width() const { return cell_width_; }
  double cell_height() const { return cell_height_; }

 private:
  GridShape shape_;  ///< With its units settled.
  Index storage_;
  std::span<const double> heights_;
  double map_unit_;  ///< In metres or, on the globe, in radians.
  double height_unit_;
  double cell_width_;
  double cell_height_;
};

}  // namespace blockgraph
