#pragma once

#include "blocks/queries/terrain/route.hpp"

namespace blockgraph {

/// A PNG of the routes, over the shaded relief of their surroundings. North is up.
std::string relief_picture(const Ground& ground, std::span<const Route> routes);

}  // namespace blockgraph
