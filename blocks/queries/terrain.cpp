// `terrain`: the length in metres of the shortest route over a grid of heights, and the route.
//
// It is exact on the mesh of terrain/mesh.hpp, which comes nearer to the ground as epsilon falls. A
// shortcut may cut through a bump inside its square, so the length is no upper bound.
#include "blocks/checkers/terrain.hpp"

#include <fmt/core.h>

#include "blockgraph/graph/documents.hpp"
#include "blockgraph/support/words.hpp"
#include "blocks/queries/terrain/geojson.hpp"
#include "blocks/queries/terrain/picture.hpp"
#include "blocks/queries/terrain/search.hpp"

namespace blockgraph {
namespace {

std::optional<double> read_epsilon(QuerySetup& setup) {
  const std::string text = setup.text(
      "epsilon", "the most metres between the mesh's points; about a fifth of a cell", "auto");
  const auto metres = parse_real(text);
  if (text == "auto" || metres.value_or(0) > 0) return metres;
  throw UsageError{"epsilon must be a number of metres above zero, not " + quote(text) + "."};
}

class Terrain : public terrain::Search {
 public:
  explicit Terrain(QuerySetup& setup)
      : lists_routes_{setup.flag("paths", "also give the route, as a GeoJSON line")} {
    const auto epsilon = read_epsilon(setup);
    const auto units = setup.choice("units", "of the grid's coordinates",
                                    {"auto", "metres", "meters", "degrees", "feet", "us-feet"});
    const auto height_units = setup.choice("height_units", "of its heights",
                                           {"auto", "metres", "meters", "feet", "us-feet"});
    setup.reads_all_attributes = true;
    if (const BlockGraph* graph = setup.graph()) {
      const Index heights = setup.index(
          {"terrain", 1, ""}, [&] { return Ground::read_heights(graph->table_with_attributes()); });
      setup.vertex_attribute(grid_attribute::shape);
      mesh_ =
          std::make_shared<const Mesh>(Ground{graph->graph, heights, units, height_units}, epsilon);
      for (std::size_t tile = 0; tile < graph->graph.vertex_count(); ++tile)
        tiles_.push_back(graph->address(id_at(tile)));
      key_step = mesh_->ground().cell_height() / 16;
      const GridShape& grid = mesh_->ground().shape();
      setup.notes.push_back(fmt::format(
          "coordinates are taken as {} and heights as {}; distances are in metres, at an epsilon "
          "of {:.4g} ({} to a side)",
          grid.units, grid.height_units, mesh_->epsilon(), counted(mesh_->pieces(), "piece")));
    }
    draws_ |= setup.draw("geojson", drawn_by(geojson_routes));
    draws_ |= setup.draw("picture", drawn_by(relief_picture));
    finds_routes_ = lists_routes_ || draws_;
  }

  terrain::Trip read(const Question& question) const {
    return {mesh_->end_at(question.number(0), question.number(1), "the start"),
            mesh_->end_at(question.number(2), question.number(3), "the goal")};
  }

  std::vector<std::string> columns() const {
    if (lists_routes_) return {"path", "distance"};
    return {"distance"};
  }

  void report(Outcome& outcome, Answer& answer) const {
    // To the nanometre, which hides the rounding of a short sum.
    const double length = std::round((outcome.total + direct(outcome.query)).distance * 1e9) / 1e9;
    Route route{outcome.query.from.spot, outcome.query.to.spot, length};
    answer.unreachable = route.distance == infinity;
    if (finds_routes_ && !answer.unreachable)
      route.line = line_through(outcome.query, outcome.findings);
    if (lists_routes_)
      answer.row(answer.unreachable ? "" : geojson_line(mesh_->ground(), route.line));
    answer.row(route.distance);
    if (draws_) answer.sketch = std::move(route);
  }

 private:
  QuerySetup::Drawing drawn_by(std::string (*draw)(const Ground&, std::span<const Route>)) const {
    return [mesh = mesh_, draw](std::span<const std::any> sketches) {
      std::vector<Route> routes;
      for (const std::any& sketch : sketches) routes.push_back(std::any_cast<Route>(sketch));
      return draw(mesh->ground(), routes);
    };
  }

  Line line_through(const terrain::Trip& trip, std::vector<terrain::Waypoint>& points) const {
    if (points.empty()) return mesh_->link(trip.from, trip.to);
    std::ranges::sort(points, std::greater{}, &terrain::Waypoint::steps_to_go);
    Line line = mesh_->link(trip.from, points.front().point);
    for (std::size_t i = 1; i < points.size(); ++i) line.push_back(mesh_->spot(points[i].point));
    const Line last = mesh_->link(trip.to, points.back().point);
    line.insert(line.end(), last.rbegin() + 1, last.rend());
    if (line.size() == 1) line.push_back(line.front());  // A LineString needs two positions.
    return line;
  }

  bool lists_routes_;
  bool draws_ = false;
};

const auto registered = register_kind(
    {"terrain",
     "the shortest distance over the ground between two places",
     {{{"from", "where to start, as X,Y in the grid's coordinates"}, {"to", "where to get to"}},
      {"x1", "y1", "x2", "y2"}},
     make_query<Terrain>,
     check_terrain,
     {{"graph.format", "grid"}}});

}  // namespace
}  // namespace blockgraph
