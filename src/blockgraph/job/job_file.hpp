#pragma once

#include "blockgraph/job/schema.hpp"
#include "blockgraph/job/yaml_tree.hpp"

namespace blockgraph {

/// Reads a YAML job. Its paths are relative to the file.
Settings read_job_file(const std::filesystem::path& path);

/// The same, for text that stands for a file at `path`.
Settings parse_job(const std::string& text, const std::filesystem::path& path);

/// The keys that `graph: roads.gr` and its like stand for.
const std::map<std::string, std::string>& short_forms();

/// The two halves of reading, for files that hold more than a job.
std::string job_file_text(const std::filesystem::path& path);
Settings settings_of(const YamlNode& root, const std::filesystem::path& path);

}  // namespace blockgraph
