// Where vertices lie on a map.
#pragma once

#include <filesystem>

#include "blockgraph/graph/graph.hpp"

namespace blockgraph {

struct Point {
  double x;
  double y;
};

/// The names of x and y: in pairs, which are tried in this order.
inline const std::vector<std::string> usual_axes{"x",   "y",   "longitude", "latitude", "lon",
                                                 "lat", "lng", "lat",       "long",     "lat"};

/// A point for each vertex, by id, from rows of DIMACS's `v ID X Y`, of `ID X Y`, or of a table
/// whose header names them. The file may have other vertices too, as it will for a filtered graph.
Buffer<Point> read_coordinates(const std::filesystem::path& path, const Names& ids);

/// The same, from two vertex attributes.
Buffer<Point> coordinates_from(const Graph& graph, const Attribute& x, const Attribute& y);

/// NAME.co for NAME.gr, with any compression, if it is there.
std::filesystem::path coordinates_beside(const std::filesystem::path& graph);

}  // namespace blockgraph
