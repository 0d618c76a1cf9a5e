// Passes over a whole block, in the widest vector instructions that the machine has.
#pragma once

#include "blockgraph/graph/view.hpp"

namespace blockgraph {

/// Copies the slots of `count` vertices, with `spare` in those that name the vertex itself.
void copy_slots(const View& view, Vertex first, Vertex count, std::uint16_t spare,
                std::uint16_t* to);

/// Divides each owned vertex's item by its whole degree. Returns the sum of the items that it
/// leaves as they are, since their degree is zero.
double divide_by_degrees(const View& view, std::span<double> items);

}  // namespace blockgraph
