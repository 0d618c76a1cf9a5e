#include "blockgraph/io/formats/formats.hpp"

#include <fmt/core.h>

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

std::string rdf_by_content(const std::string& sample) {
  Rows rows{sample, {.comment_marks = "#"}};
  if (!rows.next()) return {};
  const auto is_iri = [&](std::size_t i) {
    return rows[i].starts_with('<') && rows[i].ends_with('>');
  };
  if (rows[0] == "@prefix" || rows[0] == "@base" || (same_letters(rows[0], "prefix") && is_iri(2)))
    return "turtle";
  return (is_iri(0) || rows[0].starts_with("_:")) && is_iri(1) &&
                 trimmed(rows.text()).ends_with('.')
             ? "nquads"
             : "";
}

/// Other languages for graphs must not pass for trees of elements.
std::string kind_of_xml(const Input& input, std::string_view sample) {
  std::size_t at = sample.find('<');
  for (; at != std::string_view::npos && (sample[at + 1] == '?' || sample[at + 1] == '!');
       at = sample.find('<', at + 1)) {
    if (sample.substr(at).starts_with("<!--")) at = std::min(sample.find("-->", at), sample.size());
  }
  sample.remove_prefix(at == std::string_view::npos ? sample.size() : at + 1);
  std::string_view root = sample.substr(0, sample.find_first_of(" \t\r\n/>"));
  root.remove_prefix(root.find(':') + 1);
  if (root == "gexf" || root == "RDF" || root == "gxl") {
    input.refuse(
        fmt::format("graphs in <{}> cannot be read. Export it as {}, or add --format xml for its "
                    "tree of elements.",
                    root, root == "RDF" ? "Turtle or N-Triples" : "CSV or GraphML"));
  }
  return root == "graphml" || input.file_name().ends_with(".graphml") ? "graphml" : "xml";
}

std::string format_by_content(const std::string& sample) {
  Rows first{sample, {}};
  if (!first.next()) return {};
  if (first[0].starts_with("<?xml") || first[0].starts_with("<graphml") || first[0] == "<!DOCTYPE")
    return "xml";
  if (starts_like_grid(sample)) return "grid";
  if (lowercase(first.text().substr(0, 20)).contains("%matrixmarket")) return "mtx";
  if (Rows rows{sample, {.comment_marks = "%"}};
      rows.next() && (same_letters(rows[0], "*vertices") || same_letters(rows[0], "*network"))) {
    return "pajek";
  }
  if (starts_like_dimacs(sample)) return "dimacs";
  return starts_like_gml(sample) ? "gml" : rdf_by_content(sample);
}

std::string detect_format(Input& input) {
  const std::string sample = input.sample();
  const auto is = [&](std::initializer_list<const char*> suffixes) {
    return std::ranges::any_of(
        suffixes, [&](const char* suffix) { return input.file_name().ends_with(suffix); });
  };
  if (is({".nt", ".ntriples"})) return "ntriples";
  if (is({".nq", ".nquads"})) return "nquads";
  if (is({".ttl", ".n3"})) return "turtle";
  if (is({".trig"})) return "trig";
  if (auto format = format_by_content(sample); !format.empty())
    return format == "xml" ? kind_of_xml(input, sample) : format;
  if (is({".asc"})) return "grid";
  if (is({".gr", ".dimacs", ".col", ".clq"})) return "dimacs";
  if (is({".metis", ".mgraph"}) || (is({".graph"}) && starts_like_metis(sample))) return "metis";
  if (is({".mtx", ".mm"})) return "mtx";
  if (is({".net", ".paj"})) return "pajek";
  if (is({".gml"})) return "gml";
  if (is({".graphml", ".xml", ".rdf", ".owl"})) return kind_of_xml(input, sample);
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
                                       {"graphml", read_graphml, false},
                                       {"gml", read_gml, false},
                                       {"pajek", read_pajek, false},
                                       {"xml", read_xml, false},
                                       {"ntriples", read_ntriples, false},
                                       {"nquads", read_nquads, false},
                                       {"turtle", read_turtle, false},
                                       {"trig", read_trig, false},
                                       {"grid", read_grid, false}};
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
