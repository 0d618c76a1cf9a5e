// For the files that say something of each vertex of a graph that has been read already.
#pragma once

#include <functional>

#include "blockgraph/io/input.hpp"

namespace blockgraph {

/// Calls `read(row)` for each row in order. A `BadRow` becomes an `InputError` that names the line.
void each_row(Input& input, const Dialect& dialect, const std::function<void(const Rows&)>& read);

/// The file and line of a row, its text, and what is wrong with it.
std::string describe_bad_row(const Input& input, const Rows& row, const BadRow& bad);

}  // namespace blockgraph
