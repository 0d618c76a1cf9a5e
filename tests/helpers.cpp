#include "tests/helpers.hpp"

#include <fstream>
#include <sstream>

#include <fmt/format.h>

namespace blockgraph::tests {

std::filesystem::path data_folder() {
  const char* folder = std::getenv("BLOCKGRAPH_DATA");
  return folder != nullptr ? folder : "";
}

std::filesystem::path Sandbox::write(const std::string& name, const std::string& text) const {
  std::filesystem::create_directories((*this / name).parent_path());
  std::ofstream{*this / name, std::ios::binary} << text;
  return *this / name;
}

void Sandbox::shell(const std::string& command) const {
  // NOLINTNEXTLINE(bugprone-command-processor): the commands are the tests' own.
  REQUIRE(std::system(fmt::format("cd '{}' && {}", folder_.path().string(), command).c_str()) == 0);
}

std::string read_file(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream{path, std::ios::binary}.rdbuf();
  return text.str();
}

std::string edges_text(const Graph& graph) {
  std::vector<std::string> edges;
  for (std::size_t row = 0; row < graph.edge_count(); ++row) {
    edges.push_back(
        fmt::format("{}>{}{}", graph.ids.text(rank(graph.sources[row])),
                    graph.ids.text(rank(graph.targets[row])),
                    graph.weighted() ? fmt::format(":{}", weight_at(graph.weights, row)) : ""));
  }
  return fmt::format("{}", fmt::join(edges, " "));
}

std::string ids_text(const Names& ids) {
  std::string text;
  for (std::uint32_t i = 0; i < ids.count; ++i) text += (i == 0 ? "" : " ") + ids.text(i);
  return text;
}

std::string table_text(const Table& table) {
  std::string text;
  for (std::size_t i = 0; i < table.row_count(); ++i) {
    text += (i == 0 ? "" : " ") + table.ids.text(rank(table.row(i)));
    for (const Column& column : table.columns) {
      text += (&column == table.columns.data() ? "=" : ",") +
              cell_text(column.cell(table.row(i)), table.ids);
    }
  }
  return text;
}

}  // namespace blockgraph::tests
