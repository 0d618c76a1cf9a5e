#pragma once

#include "blockgraph/graph/names.hpp"

namespace blockgraph {

struct SortedTexts {
  Names names;
  Buffer<std::uint32_t> ranks;  ///< Of each text, in the order given.
};

/// Sorts distinct texts: by value if all are integers, or else by their bytes.
SortedTexts sort_texts(std::span<const std::string_view> texts);

}  // namespace blockgraph
