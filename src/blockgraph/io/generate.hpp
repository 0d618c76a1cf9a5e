// Seeded graphs for tests and benchmarks. docs/graphs.md describes each family.
#pragma once

#include "blockgraph/graph/graph.hpp"

namespace blockgraph {

struct Recipe {
  std::string family = "road";
  unsigned scale = 16;  ///< About 2^scale vertices.
  std::uint64_t seed = 1;
};

inline constexpr unsigned largest_scale = 30;

std::vector<std::string> family_names();

/// The graph is weighted and simple. Its ids run from 0, and no vertex is isolated, so an edge list
/// holds all of it. It is the same on any number of cores.
Graph generate(const Recipe& recipe);

}  // namespace blockgraph
