#pragma once

#include "blocks/queries/terrain/route.hpp"

namespace blockgraph {

/// A LineString in the grid's own coordinates, with heights in metres; or null.
std::string geojson_line(const Ground& ground, const Line& line);

/// A FeatureCollection with a feature for each route.
std::string geojson_routes(const Ground& ground, std::span<const Route> routes);

}  // namespace blockgraph
