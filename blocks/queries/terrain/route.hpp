#pragma once

#include "blocks/queries/terrain/mesh.hpp"

namespace blockgraph {

struct Route {
  Spot from;
  Spot to;
  double distance = infinity;
  Line line;  ///< Empty if there is no route.
};

}  // namespace blockgraph
