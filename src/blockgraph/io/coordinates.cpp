#include "blockgraph/io/coordinates.hpp"

#include <cmath>

#include <fmt/core.h>

#include "blockgraph/io/each_row.hpp"
#include "blockgraph/io/formats/table_shape.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/parallel.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

bool is_missing(const Point& point) { return std::isnan(point.x) || std::isnan(point.y); }

void check_complete(const Buffer<Point>& points, const Names& ids, const std::string& source) {
  const auto* first = std::ranges::find_if(points, is_missing);
  if (first == points.end()) return;
  throw InputError{fmt::format(
      "{} gives no coordinates for {}, such as {}. Every vertex needs two numbers.", source,
      counted(static_cast<std::uint64_t>(std::ranges::count_if(points, is_missing)), "vertex",
              "vertices"),
      quote(ids.text(static_cast<std::uint32_t>(first - points.begin()))))};
}

/// The columns of the id, x and y, as far as the names show them.
using PointColumns = std::array<std::optional<std::size_t>, 3>;

PointColumns point_columns(const Cells& names) {
  for (std::size_t i = 0; i < usual_axes.size(); i += 2) {
    const auto x = named_column(names, usual_axes[i]);
    const auto y = named_column(names, usual_axes[i + 1]);
    if (x && y) return {id_column(names), x, y};
  }
  return {id_column(names), std::nullopt, std::nullopt};
}

bool has_every_column(const PointColumns& columns) { return columns[0] && columns[1]; }

struct PointLayout {
  Dialect dialect{' ', "cp#%"};
  bool is_dimacs = true;
  bool by_name = false;
  std::array<std::size_t, 3> columns{0, 1, 2};
  std::size_t width = 3;
  bool decimal_comma = false;
};

/// Consumes what stands above the rows.
PointLayout find_point_layout(Input& input) {
  const std::string sample = input.sample();
  if (sample.starts_with("v ") || sample.contains("\nv ")) return {};
  const Preamble preamble = read_preamble(input);
  TableShape shape = sample_table(input, {}, preamble);
  const std::size_t first =
      shape.heading_rows([](const Cells& names) { return has_every_column(point_columns(names)); });
  PointLayout layout{.is_dimacs = false};
  if (first > 0) {
    const SampleRow& header = shape.rows[first - 1];
    const PointColumns named = point_columns(header.cells);
    const bool is_wide = first < shape.rows.size() && shape.rows[first].cells.size() > 3 &&
                         !same_letters(shape.rows[first][0], "v");
    layout.by_name = has_every_column(named) || header.cells.size() == 3;
    if (is_wide && !layout.by_name) {
      input.refuse(header.line,
                   fmt::format("cannot tell which columns of {} hold a vertex and its place. "
                               "Call them id, x and y.",
                               quote(header.text)));
    }
    if (layout.by_name) {
      layout.width = header.cells.size();
      // What has no known name takes the columns that are left, in order.
      for (std::size_t i = 0, spare = 0; i < named.size(); ++i) {
        while (std::ranges::contains(named, std::optional{spare})) ++spare;
        layout.columns[i] = named[i] ? *named[i] : spare++;
      }
    }
  }
  layout.decimal_comma = shape.has_decimal_comma(layout.columns[1], first) ||
                         shape.has_decimal_comma(layout.columns[2], first);
  shape.expect_rows(first, layout.width, first > 0);
  shape.skip_to(first, input);
  layout.dialect = shape.dialect;
  return layout;
}

}  // namespace

Buffer<Point> read_coordinates(const std::filesystem::path& path, const Names& ids) {
  Input input{path};
  const PointLayout layout = find_point_layout(input);
  const auto number = [&](std::string_view cell) {
    return layout.decimal_comma ? parse_real(with_decimal_point(cell)) : parse_real(cell);
  };
  Buffer<Point> points{ids.count, {WeightColumn::missing, WeightColumn::missing}};
  each_row(input, layout.dialect, [&](const Rows& row) {
    const bool may_have_v = layout.is_dimacs || (!layout.by_name && row.size() == 4);
    const std::size_t first = may_have_v && same_letters(row[0], "v") ? 1 : 0;
    const auto x = number(row[first + layout.columns[1]]);
    const auto y = number(row[first + layout.columns[2]]);
    if (row.size() > first + layout.width || !x || !y) {
      throw BadRow{layout.by_name
                       ? fmt::format("expected at most {} fields, with numbers in columns {} and "
                                     "{}. Correct the row.",
                                     layout.width, layout.columns[1] + 1, layout.columns[2] + 1)
                       : "expected 'v ID X Y' or 'ID X Y'. Correct the row, or name the columns in "
                         "a header."};
    }
    const auto vertex = ids.find(row[first + layout.columns[0]]);
    if (vertex && !is_missing(std::exchange(points[*vertex], {*x, *y})))
      throw BadRow{"the vertex has coordinates already. Keep one row for it."};
  });
  check_complete(points, ids, input.name());
  return points;
}

Buffer<Point> coordinates_from(const Graph& graph, const Attribute& x, const Attribute& y) {
  Buffer<Point> points{graph.vertex_count()};
  parallel_each(points.size(), [&](std::size_t v) { points[v] = {x.number(v), y.number(v)}; });
  check_complete(points, graph.ids,
                 fmt::format("{}, in {} and {},", graph.origin.name, quote(x.name), quote(y.name)));
  return points;
}

std::filesystem::path coordinates_beside(const std::filesystem::path& graph) {
  std::filesystem::path plain = without_compression_suffix(graph.string());
  if (plain.extension() != ".gr") return {};
  for (const std::string suffix : {"", ".gz", ".bz2", ".xz", ".zst"}) {
    auto path = std::filesystem::path{plain}.replace_extension(".co" + suffix);
    if (std::error_code error; std::filesystem::is_regular_file(path, error)) return path;
  }
  return {};
}

}  // namespace blockgraph
