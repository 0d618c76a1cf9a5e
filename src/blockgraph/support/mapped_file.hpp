#pragma once

#include <filesystem>
#include <optional>

#include "blockgraph/support/buffer.hpp"

namespace blockgraph {

/// A file's bytes, read-only. None, with `errno` set, if it cannot be opened or mapped.
std::optional<Array<char>> map_file(const std::filesystem::path& path);

}  // namespace blockgraph
