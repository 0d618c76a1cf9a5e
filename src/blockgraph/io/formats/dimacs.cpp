// DIMACS: `p sp` with `a u v w` arcs, PACE's `p tw` with bare edges, and `p edge` with `e u v`.
#include <fmt/core.h>

#include "blockgraph/io/formats/formats.hpp"
#include "blockgraph/io/parse_rows.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

constexpr Dialect dialect{.comment_marks = "cC#%"};

struct Problem {
  std::string kind = "sp";
  std::uint64_t line = 0;  ///< Zero if there is no `p` line, as in some published arc lists.
  std::uint32_t vertices = 0;
  double edges = 0;
};

bool is_letter(std::string_view field, char letter) {
  return field.size() == 1 && (field[0] | 0x20) == letter;
}

Problem read_problem(Input& input, const EdgeSink& sink) {
  const auto line = peek_header_line(input, dialect);
  if (!line || is_letter(line->fields[0], 'a')) return {};
  auto fields = line->fields;
  const bool has_four = fields.size() == 4;
  fields.resize(4);
  const std::string kind = lowercase(fields[1]);
  const auto vertices = declared_count(fields[2]);
  const auto edges = declared_count(fields[3]);
  if (!is_letter(fields[0], 'p') || !vertices || !edges || !has_four ||
      (kind != "sp" && kind != "tw" && kind != "edge" && kind != "col")) {
    input.refuse(line->number,
                 fmt::format("expected 'p sp VERTICES ARCS' or 'p tw VERTICES EDGES', but "
                             "found {}. Correct it, or name another --format.",
                             quote(line->text)));
  }
  sink.declare_size(input, *vertices, *edges);
  input.take_line();
  return {kind, line->number, static_cast<std::uint32_t>(*vertices), *edges};
}

}  // namespace

void read_dimacs(Input& input, EdgeSink& sink) {
  const Problem problem = read_problem(input, sink);
  const bool arcs = problem.kind == "sp";
  const std::size_t first = problem.kind == "tw" ? 0 : 1;
  const char* shape = arcs ? "a FROM TO WEIGHT" : first == 0 ? "FROM TO" : "e FROM TO";
  sink.detected("DIMACS " + problem.kind);
  sink.declare_direction(input, arcs ? Direction::directed : Direction::undirected,
                         fmt::format("it is DIMACS 'p {}'", problem.kind));
  const std::uint64_t before = sink.edges() + sink.skipped_rows();
  const auto parse = [&](const Rows& row, Batch& batch) {
    if (row.size() < first + 2 || row.size() > first + 3 ||
        (first == 1 && !is_letter(row[0], shape[0]))) {
      throw BadRow{fmt::format("expected '{}'. Correct the row.", shape)};
    }
    if (problem.line == 0) {
      batch.add_edge(row[first], row[first + 1]);
    } else {
      batch.add_edge(numbered_vertex(row[first], problem.vertices),
                     numbered_vertex(row[first + 1], problem.vertices));
    }
    if (arcs || row.size() == first + 3) batch.set_weight(row[first + 2], row.line());
  };
  parse_rows(input, sink, {dialect, parse});
  if (problem.line == 0) return;
  check_declared(input, problem.line, problem.edges, sink.edges() + sink.skipped_rows() - before,
                 arcs ? "arcs" : "edges");
  sink.add_numbered_vertices(input, problem.vertices);
}

}  // namespace blockgraph
