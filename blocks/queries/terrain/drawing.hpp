// Routes as GeoJSON, and as a picture.
#pragma once

#include "blocks/queries/terrain/mesh.hpp"

namespace blockgraph {

struct Route {
  Spot from;
  Spot to;
  double distance = infinity;
  Line line;  ///< Empty if there is no route.
};

/// A LineString in the grid's own coordinates, with heights in metres; or null.
std::string geojson_line(const Ground& ground, const Line& line);

/// A FeatureCollection with a feature for each route.
std::string geojson_routes(const Ground& ground, std::span<const Route> routes);

/// A PNG of the routes, over the shaded relief of their surroundings. North is up.
std::string relief_picture(const Ground& ground, std::span<const Route> routes);

}  // namespace blockgraph
