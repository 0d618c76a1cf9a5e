#pragma once

#include <functional>

#include "blockgraph/support/buffer.hpp"

namespace blockgraph {

/// Passes `count` rows to `take` in order, after `format(row, out)` has appended each, on all
/// cores.
void format_in_order(std::size_t count,
                     const std::function<void(std::size_t, Buffer<char>&)>& format,
                     const std::function<void(std::span<const char>)>& take);

}  // namespace blockgraph
