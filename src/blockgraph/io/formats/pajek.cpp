// Pajek: `*Vertices n` with optional labels, then sections of arcs or edges, as pairs, lists or a
// matrix. A vertex's id is its number, its label is an attribute, and a weight left out is one.
#include <fmt/core.h>

#include "blockgraph/io/formats/formats.hpp"
#include "blockgraph/io/parse_rows.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

class PajekParser {
 public:
  PajekParser(Input& input, EdgeSink& sink) : input_{input}, sink_{sink} {}

  void parse(const Rows& row, Batch& batch) {
    if (row[0].starts_with('*')) return open_section(row);
    switch (section_) {
      case Section::none:
        throw BadRow{"expected '*Vertices COUNT'. Add it, or name another --format."};
      case Section::vertices:
        batch.vertices.push_plain(numbered_vertex(row[0], count_));
        if (row.size() > 1) batch.set_vertex_attribute(sink_.vertex_column("label"), row[1]);
        break;
      case Section::pairs:
        // Drawing options, which start with a letter, may follow at once when there is no weight.
        add(batch, numbered_vertex(row[0], count_), numbered_vertex(row[1], count_),
            row.size() > 3 && !parse_real(row[2]) ? "" : row[2], row.line());
        break;
      case Section::lists:
        for (const auto field : row.fields()) numbered_vertex(field, count_);
        for (const auto field : row.fields().subspan(1)) {
          add(batch, numbered_vertex(row[0], count_), numbered_vertex(field, count_), "",
              row.line());
        }
        break;
      case Section::matrix: return parse_matrix_row(row, batch);
    }
  }

  void finish() {
    if (section_ == Section::none)
      input_.refuse("it has no '*Vertices' line. Name another --format.");
    sink_.declare_direction(input_, has_arcs_ ? Direction::directed : Direction::undirected,
                            has_arcs_ ? "it has Pajek '*Arcs'" : "it has only Pajek '*Edges'");
    sink_.add_numbered_vertices(input_, count_);
  }

 private:
  enum class Section { none, vertices, pairs, lists, matrix };

  void open_section(const Rows& row) {
    const std::string name = lowercase(row[0].substr(1));
    if (name == "network" && section_ == Section::none) return;
    if (const auto count = declared_count(row[1]);
        name == "vertices" && count && section_ == Section::none) {
      sink_.declare_size(input_, *count, 0);
      count_ = static_cast<std::uint32_t>(*count);
      section_ = Section::vertices;
      return;
    }
    const bool lists = name == "arcslist" || name == "edgeslist";
    if (section_ == Section::none ||
        !(lists || name == "arcs" || name == "edges" || name == "matrix")) {
      input_.refuse(row.line(),
                    fmt::format("expected one '*Vertices COUNT' and then *Arcs, *Edges, *Arcslist, "
                                "*Edgeslist or *Matrix, but found {}. Save the network alone.",
                                quote(row.text())));
    }
    section_ = lists ? Section::lists : name == "matrix" ? Section::matrix : Section::pairs;
    two_way_ = name.starts_with("edges");
    matrix_row_ = 0;
  }

  void parse_matrix_row(const Rows& row, Batch& batch) {
    if (++matrix_row_ > count_ || row.size() != count_) {
      throw BadRow{
          fmt::format("expected a matrix of {0} rows with {0} numbers each. Correct it.", count_)};
    }
    for (std::uint32_t column = 0; column < count_; ++column) {
      if (parse_real(row[column]) != 0.0)
        add(batch, matrix_row_, column + 1, row[column], row.line());
    }
  }

  void add(Batch& batch, std::uint32_t from, std::uint32_t to, std::string_view weight,
           std::uint64_t line) {
    batch.add_edge(from, to);
    if (two_way_) batch.set_two_way();
    has_arcs_ |= !two_way_;
    if (weight.empty()) return;
    batch.fill_weights_with_one();
    batch.set_weight(weight, line);
  }

  Input& input_;
  EdgeSink& sink_;
  Section section_ = Section::none;
  std::uint32_t count_ = 0;
  std::uint32_t matrix_row_ = 0;
  bool two_way_ = false;
  bool has_arcs_ = false;
};

}  // namespace

void read_pajek(Input& input, EdgeSink& sink) {
  sink.detected("Pajek");
  sink.weigh_one_by_default();
  PajekParser parser{input, sink};
  parse_rows(input, sink,
             {.dialect = {.comment_marks = "%"},
              .parse = [&](const Rows& row, Batch& batch) { parser.parse(row, batch); },
              .one_thread = true});
  parser.finish();
}

}  // namespace blockgraph
