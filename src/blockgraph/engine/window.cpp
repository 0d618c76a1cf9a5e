#include "blockgraph/engine/window.hpp"

#include <cmath>

namespace blockgraph {
namespace {

constexpr std::uint64_t thin_round_edges = 2000;
constexpr unsigned patience = 8;
constexpr unsigned patience_in_tail = 2;

/// Vertices over boundary vertices is about the hops that a search takes before mail can overtake
/// it: dozens on a road map, and one in a small world.
double base_width(const BlockGraph& graph, const AnyProgram& program) {
  const auto vertices = static_cast<double>(graph.graph.vertex_count());
  const auto boundary = static_cast<double>(graph.quality.boundary_vertices);
  if (boundary == 0 || std::isinf(program.key_step)) return infinity;
  // However small the cut, a wider window would only let one block run while the others wait.
  const double most_hops = graph.small_world ? 3 : 56;
  const double hops = std::min(vertices / boundary - 1, most_hops);
  if (program.key_step == 1) return hops < 4 ? 0 : 1.4 * hops;
  // Among many edges the lightest lead the way, so a hop is shorter than the typical weight.
  const double degree = 2 * static_cast<double>(graph.graph.edge_count()) / vertices;
  return program.key_step * std::max(0.8 * hops, 0.5) * std::min(1.0, 2.5 / degree);
}

}  // namespace

Window::Window(const BlockGraph& graph, const AnyProgram& program)
    : base_{base_width(graph, program)}, width_{base_}, small_world_{graph.small_world} {}

void Window::advance(double least_key, std::uint64_t edges_scanned) {
  const double last_floor = std::exchange(floor_, std::isinf(least_key) ? 0 : least_key);
  // A small world ends in a long tail of rounds that each pass over its labels for a few edges.
  scanned_ += edges_scanned;
  const std::uint64_t thin = std::max(thin_round_edges, small_world_ ? scanned_ / 128 : 0);
  if (edges_scanned >= thin) {
    thin_rounds_ = 0;
    if (edges_scanned >= 16 * thin && width_ > base_) width_ = std::max(base_, width_ / 2);
  } else if (++thin_rounds_ >= (thin > thin_round_edges ? patience_in_tail : patience)) {
    thin_rounds_ = 0;
    width_ = std::min(2 * std::max(width_, floor_ - last_floor), std::max(base_, floor_));
  }
}

}  // namespace blockgraph
