// Where a result may be written.
#pragma once

#include <filesystem>
#include <vector>

namespace blockgraph {

/// `.` for a bare name.
std::filesystem::path folder_of(const std::filesystem::path& path);

/// Whether the path is standard output, a pipe or a device.
bool is_stream(const std::filesystem::path& path);

/// Throws a `UsageError` unless `path` can be written, and is none of `inputs`.
void check_output_path(const std::filesystem::path& path,
                       const std::vector<std::filesystem::path>& inputs);

/// Throws a `UsageError` if `path` lies directly in `folder`, whose files are read as a graph.
void check_outside(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace blockgraph
