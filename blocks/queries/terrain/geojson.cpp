#include "blocks/queries/terrain/geojson.hpp"

#include <fmt/core.h>

namespace blockgraph {
namespace {

std::string geojson_position(const Ground& ground, const Spot& spot) {
  return fmt::format("[{:.12g},{:.12g},{:.12g}]", ground.x(spot.across), ground.y(spot.down),
                     ground.metres_high(spot.height));
}

}  // namespace

std::string geojson_line(const Ground& ground, const Line& line) {
  if (line.empty()) return "null";
  std::string text = R"({"type":"LineString","coordinates":[)";
  for (const Spot& spot : line)
    text.append(&spot == line.data() ? "" : ",").append(geojson_position(ground, spot));
  return text + "]}";
}

std::string geojson_routes(const Ground& ground, std::span<const Route> routes) {
  std::string text = R"({"type":"FeatureCollection","features":[)";
  for (const Route& route : routes) {
    text += fmt::format(
        R"({}{{"type":"Feature","properties":{{"from":{},"to":{},"distance":{}}},"geometry":{}}})",
        &route == routes.data() ? "\n" : ",\n", geojson_position(ground, route.from),
        geojson_position(ground, route.to),
        route.line.empty() ? "null" : fmt::format("{}", route.distance),
        geojson_line(ground, route.line));
  }
  return text + "\n]}\n";
}

}  // namespace blockgraph
