#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace blockgraph {

/// A question that offers the nearest of `words`, if `typed` could be a slip for it.
std::optional<std::string> did_you_mean(std::string_view typed,
                                        const std::vector<std::string>& words);

}  // namespace blockgraph
