// METIS: a header `n m [fmt [ncon]]`, then line i lists the neighbours of vertex i. An empty line
// is a vertex with none, and each edge is listed from both ends.
#include <numeric>

#include <fmt/core.h>

#include "blockgraph/io/formats/formats.hpp"
#include "blockgraph/io/parse_rows.hpp"
#include "blockgraph/support/random.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

struct MetisHeader {
  std::uint64_t line;
  std::uint32_t vertices;
  double edges;
  std::size_t vertex_fields;  ///< A size and weights, before the neighbours.
  bool edge_weights;
};

MetisHeader read_metis_header(Input& input, const EdgeSink& sink) {
  const auto line = peek_header_line(input, {.comment_marks = "%"});
  if (!line) input.refuse("a METIS file starts with 'VERTICES EDGES', but this one is empty.");
  input.take_line();
  auto fields = line->fields;
  const std::size_t count = fields.size();
  fields.resize(4, "0");
  const auto vertices = declared_count(fields[0]);
  const auto edges = declared_count(fields[1]);
  const auto constraints = declared_count(fields[3]);
  const std::string& flags = fields[2];
  if (count < 2 || count > 4 || !vertices || !edges || !constraints || *constraints > 1000 ||
      flags.size() > 3 || flags.find_first_not_of("01") != std::string::npos) {
    input.refuse(line->number,
                 fmt::format("expected METIS's 'VERTICES EDGES [FORMAT]', but found {}. "
                             "Correct it, or name another --format.",
                             quote(line->text)));
  }
  sink.declare_size(input, *vertices, 2 * *edges);
  const std::string digits = std::string(3 - flags.size(), '0') + flags;
  const std::size_t weights =
      digits[1] == '1' ? std::max<std::size_t>(1, static_cast<std::size_t>(*constraints)) : 0;
  return {line->number, static_cast<std::uint32_t>(*vertices), *edges,
          weights + (digits[0] == '1' ? 1 : 0), digits[2] == '1'};
}

}  // namespace

void read_metis(Input& input, EdgeSink& sink) {
  const MetisHeader header = read_metis_header(input, sink);
  sink.detected("METIS");
  sink.declare_direction(input, Direction::undirected, "it is a METIS file");
  const std::size_t stride = header.edge_weights ? 2 : 1;

  // A thread numbers its chunk's lines from zero, and counts them as vertices.
  const auto parse = [&](const Rows& row, Batch& batch) {
    const auto index = static_cast<std::uint32_t>(batch.vertices.size());
    batch.vertices.push_plain(0);
    if (row.size() == 0) return;
    if (row.size() < header.vertex_fields || (row.size() - header.vertex_fields) % stride != 0) {
      throw BadRow{"a weight that the header promises is missing. Correct the row or the header."};
    }
    for (std::size_t i = header.vertex_fields; i < row.size(); i += stride) {
      batch.add_edge(index, numbered_vertex(row[i], header.vertices));
      if (header.edge_weights) batch.set_weight(row[i + 1], row.line());
    }
  };
  std::uint64_t lines = 0;
  const auto count_on = [&](Batch& batch) {
    for (std::uint32_t& source : batch.sources.handles())
      source = static_cast<std::uint32_t>(std::min<std::uint64_t>(lines + source, most_elements));
    lines += batch.vertices.size();
    batch.vertices.clear();
  };
  parse_rows(input, sink, {{.comment_marks = "%", .keeps_empty_rows = true}, parse, count_on});

  // A rank has numbered its share's lines from zero.
  Ranks& ranks = sink.ranks();
  const auto counts = ranks.gather(lines);
  const auto before =
      std::accumulate(counts.begin(), counts.begin() + ranks.rank, std::uint64_t{0});
  std::uint64_t last_source = 0;
  std::uint64_t asymmetry = 0;
  const auto [sources, targets] = sink.ends_in_file();
  for (std::size_t i = 0; i < sources.size(); ++i) {
    last_source = before + sources[i] + 1;
    sources[i] = static_cast<std::uint32_t>(std::min<std::uint64_t>(last_source, header.vertices));
    asymmetry += scramble(last_source << 32 | targets[i]) -
                 scramble(std::uint64_t{targets[i]} << 32 | last_source);
  }
  last_source = std::ranges::max(ranks.gather(last_source));
  lines = ranks.sum(lines);

  check_declared(input, header.line, header.vertices,
                 std::max(last_source, std::min<std::uint64_t>(lines, header.vertices)),
                 "vertices, a line each (an empty line is a vertex too)");
  if (sink.skipped_rows() == 0) {
    check_declared(input, header.line, 2 * header.edges, ranks.sum(sources.size()),
                   "neighbours, two for each edge");
    if (ranks.sum(asymmetry) != 0) {
      input.refuse(
          "an edge is listed from only one of its ends, but METIS files list both. Look "
          "for a missing or extra line, or name another --format.");
    }
  }
  sink.add_numbered_vertices(input, header.vertices);
}

}  // namespace blockgraph
