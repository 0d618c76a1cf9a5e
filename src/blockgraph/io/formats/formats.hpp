// One reader for each format. All feed the same sink.
#pragma once

#include "blockgraph/io/edge_sink.hpp"

namespace blockgraph {

struct Format {
  const char* name;
  void (*read)(Input&, EdgeSink&);
  bool has_rows = true;  ///< Whether ranks can each read a run of it.
};

const std::vector<Format>& formats();

/// The format of that name or, if `name` is empty, the one that the file's content and name show.
const Format& choose_format(Input& input, const std::string& name);

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Edge lists, CSV, TSV, KONECT and Network Repository: a row is an edge.
void read_edge_table(Input& input, EdgeSink& sink);
void read_vertex_table(Input& input, EdgeSink& sink);

void read_dimacs(Input& input, EdgeSink& sink);
void read_metis(Input& input, EdgeSink& sink);
void read_matrix_market(Input& input, EdgeSink& sink);
void read_pajek(Input& input, EdgeSink& sink);
void read_gml(Input& input, EdgeSink& sink);
void read_graphml(Input& input, EdgeSink& sink);

/// graph/documents.hpp says what graphs these make.
void read_xml(Input& input, EdgeSink& sink);
void read_ntriples(Input& input, EdgeSink& sink);
void read_nquads(Input& input, EdgeSink& sink);
void read_turtle(Input& input, EdgeSink& sink);
void read_trig(Input& input, EdgeSink& sink);
void read_grid(Input& input, EdgeSink& sink);
bool starts_like_grid(const std::string& sample);

/// A vertex, then its neighbours.
void read_plain_adjacency(Input& input, EdgeSink& sink);
/// Pregel+ and Blogel: a vertex, its degree, then its neighbours, each with a weight or none.
void read_counted_adjacency(Input& input, EdgeSink& sink);
bool looks_like_counted_adjacency(const std::string& sample);

}  // namespace blockgraph
