#include "blockgraph/study/sketch.hpp"

#include <map>
#include <valarray>

#include "blockgraph/study/sample.hpp"
#include "blockgraph/support/progress.hpp"
#include "blockgraph/support/random.hpp"

namespace blockgraph {
namespace {

constexpr std::size_t most_points = 4000;
constexpr std::size_t most_drawn_edges = 3000;
constexpr std::size_t pivot_count = 12;

using Vector = std::valarray<double>;

/// For each pivot, the squared hops to each point, centred by row and by column. Each pivot is the
/// vertex farthest from those before it.
std::vector<Vector> centred_distances(const Neighbours& neighbours, const Walk& component,
                                      const std::vector<std::uint32_t>& points) {
  std::vector<Vector> columns;
  std::vector<std::uint32_t> nearest = component.hops;
  Vector mean(points.size());
  const ProgressPhase phase{"drawing", pivot_count};
  while (columns.size() < pivot_count) {
    const std::uint32_t pivot =
        std::ranges::max(component.order, {}, [&](auto v) { return nearest[v]; });
    const Walk walk = walk_from(neighbours, {pivot});
    for (const std::uint32_t v : walk.order) nearest[v] = std::min(nearest[v], walk.hops[v]);
    Vector& column = columns.emplace_back(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) column[i] = std::pow(walk.hops[points[i]], 2);
    column -= column.sum() / static_cast<double>(points.size());
    mean += column / double{pivot_count};
    ++progress().done;
  }
  for (Vector& column : columns) column -= mean;
  return columns;
}

/// The direction in which the columns spread most, by power iteration. It is taken out of them.
Vector take_main_axis(std::vector<Vector>& columns, Random& random) {
  const auto length = [](const Vector& vector) {
    return std::max(std::sqrt((vector * vector).sum()), 1e-12);
  };
  Vector axis(columns[0].size());
  for (double& value : axis) value = random.normal();
  double spread = 0;
  for (int step = 0; step < 50; ++step) {
    Vector next(axis.size());
    for (const Vector& column : columns) next += column * (column * axis).sum();
    spread = length(next);
    axis = next / spread;
  }
  for (Vector& column : columns) column -= axis * (column * axis).sum();
  return axis * std::pow(spread, 0.25);
}

}  // namespace

Sketch sketch_of(const Graph& graph) {
  if (graph.vertex_count() == 0) return {};
  const Neighbours neighbours = neighbours_of(graph);
  const Walk component = walk_from(neighbours, {busiest_vertex(neighbours)});
  Random random{1};
  std::vector<std::uint32_t> points = component.order;
  random.shuffle(points);
  points.resize(std::min(points.size(), most_points));

  auto columns = centred_distances(neighbours, component, points);
  const Vector x = take_main_axis(columns, random);
  const Vector y = take_main_axis(columns, random);
  // Vertices with the same hops from every pivot would hide each other.
  const double blur =
      0.3 * std::max(x.max() - x.min(), 1.0) / (2 + component.hops[component.order.back()]);
  Sketch sketch;
  std::map<std::uint32_t, std::uint32_t> point_of;
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    sketch.points.push_back({id_at(points[i]),
                             static_cast<float>(x[i] + blur * random.normal() / 2),
                             static_cast<float>(y[i] + blur * random.normal() / 2)});
    sketch.names.push_back(graph.ids.text(points[i]));
    point_of[points[i]] = i;
  }
  if (graph.edge_count() > most_drawn_edges) return sketch;
  for (std::size_t row = 0; row < graph.edge_count(); ++row) {
    if (!point_of.contains(rank(graph.sources[row]))) continue;
    for (const Id end : {graph.sources[row], graph.targets[row]})
      sketch.ends.push_back(point_of.at(rank(end)));
  }
  return sketch;
}

}  // namespace blockgraph
