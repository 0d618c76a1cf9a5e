#pragma once

#include "blockgraph/program/step.hpp"

namespace blockgraph {

/// For each owned vertex, the commonest label among its neighbours in `step.simple()`, where one
/// that runs both ways counts twice. Ties go to the least label, and a vertex with no neighbour
/// gets its own. `labels` has one for each vertex and ghost. The answer lasts until the next call.
std::span<const Id> commonest_labels(const BlockStep& step, std::span<const Id> labels);

}  // namespace blockgraph
