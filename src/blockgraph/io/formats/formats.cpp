#include "blockgraph/io/formats/formats.hpp"

#include "blockgraph/io/parse_rows.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

void read_adjacency(Input& input, EdgeSink& sink) {
  (looks_like_counted_adjacency(input.sample()) ? read_counted_adjacency : read_plain_adjacency)(
      input, sink);
}

/// Graphalytics' and SNAP's tools also write `.graph`; METIS's header has its own shape.
bool starts_like_metis(const std::string& sample) {
  Rows rows{sample, {.comment_marks = "%"}};
  return rows.next() && rows.size() >= 2 && rows.size() <= 4 &&
         std::ranges::all_of(rows.fields(),
                             [](auto field) { return declared_count(field).has_value(); });
}

bool starts_like_dimacs(const std::string& sample) {
  Rows rows{sample, {}};
  while (rows.next()) {
    if (same_letters(rows[0], "c")) continue;
    return rows.size() == 4 && same_letters(rows[0], "p") && !declared_count(rows[1]) &&
           declared_count(rows[2]) && declared_count(rows[3]);
  }
  return false;
}

bool starts_like_gml(const std::string& sample) {
  Rows rows{sample, {.comment_marks = "#"}};
  for (int row = 0; row < 8 && rows.next(); ++row) {
    if (lowercase(rows[0]).starts_with("graph[")) return true;
    if (!same_letters(rows[0], "graph")) continue;
    return rows.size() > 1 ? rows[1].starts_with('[') : rows.next() && rows[0].starts_with('[');
  }
  return false;
}

std::string format_by_content(const std::string& sample) {
  Rows first{sample, {}};
  if (!first.next()) return {};
  if (first[0].starts_with("<?xml") || first[0].starts_with("<graphml")) return "graphml";
  if (lowercase(first.text().substr(0, 20)).find("%matrixmarket") != std::string::npos)
    return "mtx";
  if (Rows rows{sample, {.comment_marks = "%"}};
      rows.next() && (same_letters(rows[0], "*vertices") || same_letters(rows[0], "*network"))) {
    return "pajek";
  }
  if (starts_like_dimacs(sample)) return "dimacs";
  return starts_like_gml(sample) ? "gml" : "";
}

std::string detect_format(Input& input) {
  const std::string sample = input.sample();
  if (auto format = format_by_content(sample); !format.empty()) return format;
  const auto is = [&](std::initializer_list<const char*> suffixes) {
    return std::ranges::any_of(
        suffixes, [&](const char* suffix) { return input.file_name().ends_with(suffix); });
  };
  if (is({".gr", ".dimacs", ".col", ".clq"})) return "dimacs";
  if (is({".metis", ".mgraph"}) || (is({".graph"}) && starts_like_metis(sample))) return "metis";
  if (is({".mtx", ".mm"})) return "mtx";
  if (is({".net", ".paj"})) return "pajek";
  if (is({".gml"})) return "gml";
  if (is({".graphml", ".xml"})) return "graphml";
  if (is({".adjlist", ".adj"})) return "adjacency";
  if (is({".json", ".gexf", ".dot", ".gv", ".parquet", ".yaml", ".yml"})) {
    input.refuse("graphs of this kind cannot be read. Export the edges as CSV or GraphML.");
  }
  const bool is_table = is({".csv", ".tsv", ".e", ".el", ".wel", ".edges", ".edgelist"});
  return !is_table && looks_like_counted_adjacency(sample) ? "pregel" : "edgelist";
}

}  // namespace

const std::vector<Format>& formats() {
  static const std::vector<Format> all{{"edgelist", read_edge_table},
                                       {"snap", read_edge_table},
                                       {"csv", read_edge_table},
                                       {"tsv", read_edge_table},
                                       {"konect", read_edge_table},
                                       {"dimacs", read_dimacs},
                                       {"metis", read_metis},
                                       {"mtx", read_matrix_market},
                                       {"adjacency", read_adjacency},
                                       {"adjlist", read_plain_adjacency},
                                       {"pregel", read_counted_adjacency},
                                       {"graphml", read_graphml},
                                       {"gml", read_gml},
                                       {"pajek", read_pajek}};
  return all;
}

const Format& choose_format(Input& input, const std::string& name) {
  const std::string wanted = name.empty() ? detect_format(input) : name;
  std::vector<std::string> names;
  for (const Format& format : formats()) {
    if (format.name == wanted) return format;
    names.emplace_back(format.name);
  }
  throw UsageError{"unknown format " + quote(name) + ". " + suggestion(name, names)};
}

}  // namespace blockgraph
