// The `.properties` file that describes an LDBC Graphalytics data set.
#pragma once

#include <filesystem>
#include <optional>

#include "blockgraph/graph/graph.hpp"

namespace blockgraph {

struct DatasetProperties {
  std::filesystem::path path;
  std::filesystem::path vertex_file;  ///< Empty if there is none.
  Direction direction = Direction::undeclared;
  std::optional<std::int64_t> vertices;
  std::optional<std::int64_t> edges;
};

/// For `NAME.e`, what `NAME.properties` says, if that file exists.
std::optional<DatasetProperties> properties_beside(const std::filesystem::path& edge_file);

/// Throws if the graph has other counts than the properties declare.
void check_counts(const DatasetProperties& properties, const Graph& graph, std::size_t edges);

}  // namespace blockgraph
