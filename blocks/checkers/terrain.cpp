#include "blocks/checkers/terrain.hpp"

#include <queue>
#include <unordered_map>

#include <fmt/core.h>

#include "blockgraph/program/checker.hpp"
#include "blocks/queries/terrain/mesh.hpp"

namespace blockgraph {
namespace {

/// Pieces across and down from the first cell's centre.
using Lattice = std::pair<std::uint32_t, std::uint32_t>;

/// Only the ground, the count of pieces and the links of the two ends come from the `Mesh`.
class Dijkstra {
 public:
  explicit Dijkstra(const Mesh& mesh) : mesh_{mesh}, ground_{mesh.ground()}, n_{mesh.pieces()} {}

  double shortest(const End& from, const End& to) {
    for (const MeshPoint p : mesh_.points_near(from))
      offer(lattice(p), mesh_.length(mesh_.link(from, p)));
    std::map<Lattice, double> exits;
    for (const MeshPoint p : mesh_.points_near(to))
      exits[lattice(p)] = mesh_.length(mesh_.link(to, p));
    double best = mesh_.length(mesh_.link(from, to));
    while (!queue_.empty() && queue_.top().first < best) {
      const auto [so_far, at] = queue_.top();
      queue_.pop();
      if (so_far > label(at)) continue;
      if (exits.contains(at)) best = std::min(best, so_far + exits[at]);
      const Position here = position(at);
      for (const Lattice& next : neighbours(at)) {
        if (label(next) > so_far) offer(next, so_far + distance(here, position(next)));
      }
    }
    return best;
  }

 private:
  Lattice lattice(MeshPoint p) const { return {p.column * n_ + p.east, p.row * n_ + p.south}; }

  /// NaN if the side that it lies on has NODATA at an end, or is outside the grid.
  double height(Lattice at) const {
    const auto [x, y] = at;
    if (!ground_.has_data(x / n_, y / n_) ||
        !ground_.has_data((x + n_ - 1) / n_, (y + n_ - 1) / n_))
      return NAN;
    return std::lerp(ground_.height(x / n_, y / n_),
                     ground_.height((x + n_ - 1) / n_, (y + n_ - 1) / n_),
                     1.0 * (x % n_ + y % n_) / n_);
  }
  Position position(Lattice at) const {
    return ground_.position({1.0 * at.first / n_, 1.0 * at.second / n_, height(at)});
  }

  std::vector<Lattice> neighbours(Lattice at) const {
    const auto [x, y] = at;
    std::vector<Lattice> all;
    for (const Lattice& next : {Lattice{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}}) {
      if ((next.first == x ? x : y) % n_ == 0 && !std::isnan(height(next))) all.push_back(next);
    }
    for (std::uint32_t row = (std::max(y, 1U) - 1) / n_; row <= y / n_; ++row) {
      for (std::uint32_t column = (std::max(x, 1U) - 1) / n_; column <= x / n_; ++column) {
        if (!ground_.is_whole(column, row)) continue;
        for (std::uint32_t j = row * n_; j <= (row + 1) * n_; ++j) {
          for (std::uint32_t i = column * n_; i <= (column + 1) * n_; i += j % n_ == 0 ? 1 : n_) {
            const bool shares_a_side = (i == x && x % n_ == 0) || (j == y && y % n_ == 0);
            if (!shares_a_side) all.emplace_back(i, j);
          }
        }
      }
    }
    return all;
  }

  double& label(Lattice at) {
    constexpr std::uint32_t side = 32;
    std::vector<double>& patch = patches_[std::uint64_t{at.second / side} << 32 | at.first / side];
    patch.resize(side * side, infinity);
    return patch[at.second % side * side + at.first % side];
  }

  void offer(Lattice at, double length) {
    double& known = label(at);
    if (length < known) queue_.emplace(known = length, at);
  }

  using Entry = std::pair<double, Lattice>;
  const Mesh& mesh_;
  const Ground& ground_;
  std::uint32_t n_;
  std::unordered_map<std::uint64_t, std::vector<double>> patches_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
};

}  // namespace

AnswerCheck check_terrain(Serial& serial) {
  const Ground ground{serial.table(), Ground::read_heights(serial.table()), serial.text("units"),
                      serial.text("height_units")};
  return [mesh = Mesh{ground, parse_real(serial.text("epsilon"))}](const Question& question,
                                                                   const Answer& answer) {
    const double expected =
        Dijkstra{mesh}.shortest(mesh.end_at(question.number(0), question.number(1), "the start"),
                                mesh.end_at(question.number(2), question.number(3), "the goal"));
    const double found = cell_number(std::get<Cell>(answer.cells.back()));
    if (found != expected &&
        !(std::abs(found - expected) <= 1e-9 * std::min(found, expected) + 1e-6))
      throw VerificationError{fmt::format("the distance should be {}, but is {}", expected, found)};
  };
}

}  // namespace blockgraph
