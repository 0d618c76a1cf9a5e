#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace blockgraph {

class Ranks;

/// Everything is detected unless it is set here.
struct ReadOptions {
  std::string format;
  std::filesystem::path vertices;  ///< A list or table of vertices, which adds isolated ones.

  std::string source_column;  ///< By name, or by position from 1.
  std::string target_column;
  std::string id_column;  ///< Of the vertex table.
  std::string weight;
  std::optional<bool> header;
  std::optional<char> separator;
  std::optional<bool> decimal_comma;

  std::vector<std::string> attributes;  ///< The ones to keep.
  bool all_attributes = false;

  bool direction_is_chosen = false;  ///< So that files may disagree about it.
  bool skip_bad_rows = false;
  std::optional<double> memory_limit;  ///< In bytes, if less than what is free.

  /// If set, the graph has every id and vertex attribute, but only this rank's run of the edges.
  Ranks* ranks = nullptr;
};

}  // namespace blockgraph
