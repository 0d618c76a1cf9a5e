// Places in the plane for some of a graph's vertices, to draw its blocks by.
#pragma once

#include "blockgraph/graph/graph.hpp"

namespace blockgraph {

struct SketchPoint {
  Id vertex{};
  float x = 0;
  float y = 0;
};

struct Sketch {
  std::vector<SketchPoint> points;
  std::vector<std::string> names;   ///< Of each point's vertex.
  std::vector<std::uint32_t> ends;  ///< Pairs of points. Only a small graph has its edges drawn.
};

/// Draws the component of the busiest vertex by Brandes and Pich's pivot MDS: vertices lie near
/// each other if their hops from a few far-flung pivots are alike. No partition has a say in it.
Sketch sketch_of(const Graph& graph);

}  // namespace blockgraph
