// The bottom-up half of Beamer, Asanovic and Patterson's direction-optimising search, across
// blocks.
//
// When a level holds much of a small world, following all of its edges is waste: each vertex that
// is still unreached can stop at its first neighbour in the level. A block with such a level mails
// it as a bitmap, to its neighbours and to itself, and in the next round each of them looks from
// below once, for all of the bitmaps together. A block that is running ahead of the others looks
// at once, and follows only the edges of the level's boundary vertices.
//
// A level that is large, but not that large, is pushed: its edges are followed into a bitmap, and
// each owner is offered its part of that.
#pragma once

#include "blockgraph/program/sheets.hpp"
#include "blockgraph/program/waves.hpp"

namespace blockgraph::detail {

/// Answers the levels that have arrived, and has `waves` give up those of its own that are dense.
void pull_dense_levels(const SheetPost& post, std::span<std::uint32_t> labels,
                       Waves<std::uint32_t>& waves);

}  // namespace blockgraph::detail
