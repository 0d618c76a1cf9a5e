#include "blockgraph/io/write_graph.hpp"

#include <fmt/format.h>

#include "blockgraph/graph/grouping.hpp"
#include "blockgraph/graph/table.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

class GraphWriter {
 public:
  GraphWriter(const Graph& graph, OutputFile& file) : graph_{graph}, file_{file} {}

  /// Rows of `prefix`, the two ends, any weight, and `suffix`.
  struct Style {
    char separator = ' ';
    std::uint32_t first_id = 0;
    std::string_view prefix;
    std::string_view suffix;
    bool forwards = true;
    bool backwards = false;
  };

  void write_edges(const std::string& header, const Style& style) const {
    file_.write(header);
    file_.write_rows(graph_.edge_count(), [&](std::size_t row, Buffer<char>& out) {
      const auto line = [&](Id from, Id to) {
        out.append(style.prefix);
        append(out, rank(from) + style.first_id);
        out.push_back(style.separator);
        append(out, rank(to) + style.first_id);
        append_weight(out, row, style.separator);
        out.append(style.suffix);
        out.push_back('\n');
      };
      if (style.forwards) line(graph_.sources[row], graph_.targets[row]);
      if (style.backwards) line(graph_.targets[row], graph_.sources[row]);
    });
  }

  void write_metis() const {
    if (graph_.directed())
      throw UsageError{"a METIS file cannot hold a directed graph. Write a .txt file."};
    const auto rows = group<std::uint32_t>(
        graph_.vertex_count(), graph_.edge_count(), [&](std::size_t row, auto&& emit) {
          emit(rank(graph_.sources[row]), static_cast<std::uint32_t>(row));
          emit(rank(graph_.targets[row]), static_cast<std::uint32_t>(row));
        });
    file_.write(fmt::format("{} {}{}\n", graph_.vertex_count(), graph_.edge_count(),
                            graph_.weighted() ? " 1" : ""));
    file_.write_rows(graph_.vertex_count(), [&](std::size_t v, Buffer<char>& out) {
      for (const std::uint32_t row : rows[v]) {
        append(out, rank(graph_.sources[row]) + rank(graph_.targets[row]) - v + 1);
        append_weight(out, row, ' ');
        out.push_back(' ');
      }
      out.push_back('\n');
    });
  }

 private:
  template <class Number>
  void append(Buffer<char>& out, Number number) const {
    using Wide = std::conditional_t<std::is_integral_v<Number>, Int128, double>;
    append_cell(out, Cell{static_cast<Wide>(number)}, graph_.ids);
  }

  void append_weight(Buffer<char>& out, std::size_t row, char separator) const {
    if (!graph_.weighted()) return;
    out.push_back(separator);
    std::visit([&](const auto& weights) { append(out, weights[row]); }, graph_.weights);
  }

  const Graph& graph_;
  OutputFile& file_;
};

}  // namespace

GraphFormat graph_format(const std::filesystem::path& path) {
  const std::string extension = lowercase(path.extension().string());
  if (extension == ".csv") return GraphFormat::csv;
  if (extension == ".tsv") return GraphFormat::tsv;
  if (extension == ".gr") return GraphFormat::dimacs;
  if (extension == ".mtx") return GraphFormat::matrix_market;
  if (extension == ".graph" || extension == ".metis") return GraphFormat::metis;
  for (const auto* plain : {"", ".txt", ".el", ".wel", ".e", ".edges", ".edgelist"}) {
    if (extension == plain) return GraphFormat::edge_list;
  }
  throw UsageError{fmt::format(
      "cannot write a graph as {}. End the name with .txt, .csv, .tsv, .gr, .mtx or .graph; "
      "to compress it, pipe `-o -` through a compressor.",
      quote(extension))};
}

void write_graph(const Graph& graph, GraphFormat format, OutputFile& file) {
  const GraphWriter writer{graph, file};
  const bool directed = graph.directed();
  const char* direction = directed ? "Directed" : "Undirected";
  const std::size_t vertices = graph.vertex_count();
  const std::size_t edges = graph.edge_count();
  switch (format) {
    case GraphFormat::edge_list:
      return writer.write_edges(fmt::format("# {} graph: {}\n# Nodes: {} Edges: {}\n", direction,
                                            graph.origin.name, vertices, edges),
                                {});
    case GraphFormat::csv:
    case GraphFormat::tsv: {
      const char separator = format == GraphFormat::csv ? ',' : '\t';
      return writer.write_edges(
          fmt::format("source{0}target{0}{1}type\n", separator,
                      graph.weighted() ? fmt::format("weight{}", separator) : ""),
          {.separator = separator, .suffix = fmt::format("{}{}", separator, direction)});
    }
    case GraphFormat::dimacs:
      return writer.write_edges(fmt::format("c {}\np sp {} {}\n", graph.origin.name, vertices,
                                            directed ? edges : 2 * edges),
                                {.first_id = 1, .prefix = "a ", .backwards = !directed});
    case GraphFormat::matrix_market:
      return writer.write_edges(
          fmt::format("%%MatrixMarket matrix coordinate {0} {1}\n{2} {2} {3}\n",
                      graph.weighted() ? "integer" : "pattern", directed ? "general" : "symmetric",
                      vertices, edges),
          {.first_id = 1, .forwards = directed, .backwards = !directed});
    case GraphFormat::metis: return writer.write_metis();
  }
}

}  // namespace blockgraph
