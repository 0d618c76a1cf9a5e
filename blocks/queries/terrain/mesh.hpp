// Quegel's mesh, made on demand. Each side between two neighbouring centres is cut into equal
// pieces. Consecutive points of a side are joined, and so are any two points of a whole square that
// share no side. Nothing touches NODATA.
#pragma once

#include "blocks/queries/terrain/ground.hpp"

namespace blockgraph {

/// A cell's centre, or a point so many pieces east of it or south of it; never both.
struct MeshPoint {
  std::uint32_t column = UINT32_MAX;
  std::uint32_t row = 0;
  std::uint32_t east = 0;
  std::uint32_t south = 0;

  bool exists() const { return column != UINT32_MAX; }
  friend auto operator<=>(const MeshPoint&, const MeshPoint&) = default;
};

/// Where a route starts or stops, and how that joins the mesh.
struct End {
  Spot spot;
  MeshPoint anchor;  ///< If it exists, the only point that this end is joined to.
  bool is_on_mesh = false;
};

using Line = std::vector<Spot>;

class Mesh {
 public:
  static constexpr std::uint32_t most_pieces = 256;

  /// `epsilon` is the longest that a piece may be, in metres.
  Mesh(Ground ground, std::optional<double> epsilon);

  const Ground& ground() const { return ground_; }
  std::uint32_t pieces() const { return pieces_; }
  double epsilon() const { return std::max(ground_.cell_width(), ground_.cell_height()) / pieces_; }

  /// A cell's points are numbered from zero, which is its centre.
  std::uint32_t points_per_cell() const { return 2 * pieces_ - 1; }
  std::uint32_t number_in_cell(MeshPoint p) const {
    return p.south == 0 ? p.east : pieces_ - 1 + p.south;
  }

  double height(MeshPoint p) const {
    const double own = ground_.height(p.column, p.row);
    if (p.east == 0 && p.south == 0) return own;
    const double next =
        p.east > 0 ? ground_.height(p.column + 1, p.row) : ground_.height(p.column, p.row + 1);
    return own + (next - own) * shares_[p.east + p.south];
  }
  Spot spot(MeshPoint p) const {
    return {p.column + shares_[p.east], p.row + shares_[p.south], height(p)};
  }
  Position position(MeshPoint p) const {
    return ground_.position(meridians_[p.column * pieces_ + p.east],
                            parallels_[p.row * pieces_ + p.south], height(p));
  }

  /// Calls `visit(first, count)` with runs of neighbours, each of which lies along one side.
  template <class Visit>
  void for_each_neighbour(MeshPoint p, const Visit& visit) const {
    const auto [column, row, east, south] = p;
    if (south == 0 && ground_.has_data(column + 1, row)) visit(point(column, row, east + 1, 0), 1);
    if (east == 0 && ground_.has_data(column, row + 1)) visit(point(column, row, 0, south + 1), 1);
    if (east > 0 || south > 0) {
      visit(MeshPoint{column, row, std::max(east, 1U) - 1, std::max(south, 1U) - 1}, 1);
    } else {
      if (ground_.has_data(column - 1, row)) visit(point(column - 1, row, pieces_ - 1, 0), 1);
      if (ground_.has_data(column, row - 1)) visit(point(column, row - 1, 0, pieces_ - 1), 1);
    }
    for (std::uint32_t up = 0; up <= (south == 0 ? 1U : 0U); ++up) {
      for (std::uint32_t left = 0; left <= (east == 0 ? 1U : 0U); ++left) {
        if (!ground_.is_whole(column - left, row - up)) continue;
        for_each_on_border(column - left, row - up, {south == 0 && up == 0, up == 1},
                           {east == 0 && left == 0, left == 1}, visit);
      }
    }
  }

  /// Calls `visit(k, position)` for the points of such a run, with what they share looked up once.
  template <class Visit>
  void for_each_in_run(MeshPoint first, std::uint32_t count, const Visit& visit) const {
    const std::uint32_t eastwards = first.east > 0 ? 1 : 0;
    const std::uint32_t southwards = first.south > 0 ? 1 : 0;
    const double own = ground_.height(first.column, first.row);
    const double rise = ground_.height(first.column + eastwards, first.row + southwards) - own;
    const double* shares = &shares_[first.east + first.south];
    const auto* meridians = &meridians_[first.column * pieces_ + first.east];
    const auto* parallels = &parallels_[first.row * pieces_ + first.south];
    for (std::uint32_t k = 0; k < count; ++k)
      visit(k, ground_.position(meridians[k * eastwards], parallels[k * southwards],
                                own + rise * shares[k]));
  }
  static MeshPoint in_run(MeshPoint first, std::uint32_t k) {
    return {first.column, first.row, first.east > 0 ? first.east + k : 0,
            first.south > 0 ? first.south + k : 0};
  }

  /// From map coordinates. Throws a `BadQuery` about `what` if it is outside the grid or on NODATA.
  End end_at(double x, double y, const char* what) const;

  /// The points that an end may be joined to, and whether one is among them.
  std::vector<MeshPoint> points_near(const End& end) const;
  bool is_near(const End& end, MeshPoint p) const {
    if (end.anchor.exists()) return p == end.anchor;
    return std::abs(p.column + shares_[p.east] - end.spot.across) <= reach &&
           std::abs(p.row + shares_[p.south] - end.spot.down) <= reach;
  }

  /// The line that joins an end to a point near it, or to the other end. It is empty if there is
  /// none.
  Line link(const End& end, MeshPoint p) const;
  Line link(const End& from, const End& to) const;
  /// Infinite for an empty line.
  double length(const Line& line) const;

 private:
  /// In cells. A link this long turns no more sharply on to the mesh than a shortcut does.
  static constexpr double reach = 2;

  /// The far end of a side is the next cell's centre.
  MeshPoint point(std::uint32_t column, std::uint32_t row, std::uint32_t east,
                  std::uint32_t south) const {
    return east == pieces_    ? MeshPoint{column + 1, row}
           : south == pieces_ ? MeshPoint{column, row + 1}
                              : MeshPoint{column, row, east, south};
  }

  /// Leaves out the points of the marked sides: north and south, and west and east.
  template <class Visit>
  void for_each_on_border(std::uint32_t column, std::uint32_t row, std::array<bool, 2> level,
                          std::array<bool, 2> upright, const Visit& visit) const {
    for (std::uint32_t side = 0; side < 2; ++side) {
      if (!upright[side] && pieces_ > 1) visit(MeshPoint{column + side, row, 0, 1}, pieces_ - 1);
      if (!level[side] && pieces_ > 1) visit(MeshPoint{column, row + side, 1, 0}, pieces_ - 1);
      for (std::uint32_t k = 0; !level[side] && k < 2; ++k) {
        if (!upright[k]) visit(MeshPoint{column + k, row + side}, 1);
      }
    }
  }

  bool exists(MeshPoint p) const;
  Line draped(const Spot& from, const Spot& to) const;

  Ground ground_;
  std::uint32_t pieces_;
  std::vector<double> shares_;               ///< Of a side, for each count of pieces.
  std::vector<Ground::Meridian> meridians_;  ///< For each piece across the grid.
  std::vector<Ground::Parallel> parallels_;
};

}  // namespace blockgraph
