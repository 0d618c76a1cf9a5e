#pragma once

#include "blockgraph/program/query/kind.hpp"

namespace blockgraph {

/// A plain serial Dijkstra, which finds the mesh's edges from their definition.
AnswerCheck check_terrain(Serial& serial);

}  // namespace blockgraph
