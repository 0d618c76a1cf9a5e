#include "blockgraph/io/graphalytics.hpp"

#include <fmt/core.h>

#include "blockgraph/io/input.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/numbers.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {

namespace fs = std::filesystem;

std::optional<DatasetProperties> properties_beside(const fs::path& edge_file) {
  const std::string plain = without_compression_suffix(edge_file.string());
  if (!plain.ends_with(".e")) return std::nullopt;
  const std::string stem = plain.substr(0, plain.size() - 2);
  DatasetProperties properties{.path = stem + ".properties"};
  std::error_code error;
  if (!fs::is_regular_file(properties.path, error)) return std::nullopt;

  for (const auto& candidate :
       {stem + ".v" + edge_file.string().substr(plain.size()), stem + ".v"}) {
    if (fs::exists(candidate, error)) properties.vertex_file = candidate;
  }
  for (Input input{properties.path}; const auto line = input.take_line();) {
    const std::size_t equals = line->find('=');
    const std::string_view key = trimmed(std::string_view{*line}.substr(0, equals));
    if (equals == std::string::npos || key.starts_with('#')) continue;
    const std::string_view value = trimmed(std::string_view{*line}.substr(equals + 1));
    if (key.ends_with(".meta.vertices")) properties.vertices = parse_integer(value);
    if (key.ends_with(".meta.edges")) properties.edges = parse_integer(value);
    if (!key.ends_with(".directed")) continue;
    const auto directed = parse_boolean(value);
    if (!directed)
      input.refuse(input.line() - 1,
                   "expected true or false, but found " + quote(value) + ". Correct it.");
    properties.direction = *directed ? Direction::directed : Direction::undirected;
  }
  return properties;
}

void check_counts(const DatasetProperties& properties, const Graph& graph, std::size_t edges) {
  const auto check = [&](std::optional<std::int64_t> declared, std::size_t found,
                         const char* things) {
    if (!declared || std::cmp_equal(*declared, found)) return;
    throw InputError{
        fmt::format("{} declares {} {}, but the data set holds {}. If a file was cut short or is "
                    "missing, fetch it again; if it was edited, correct the count.",
                    properties.path.string(), *declared, things, found)};
  };
  check(properties.edges, edges, "edges");
  check(properties.vertices, graph.vertex_count(), "vertices");
}

}  // namespace blockgraph
