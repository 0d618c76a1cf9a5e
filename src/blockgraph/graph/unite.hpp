#pragma once

#include <initializer_list>

#include "blockgraph/graph/names.hpp"
#include "blockgraph/support/ranks.hpp"

namespace blockgraph {

/// Makes `names` the names that any rank has, and rewrites the columns that refer to them.
void unite(Names& names, std::initializer_list<std::span<std::uint32_t>> columns, Ranks& ranks);

}  // namespace blockgraph
