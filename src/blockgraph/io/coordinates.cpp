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

}  // namespace

Buffer<Point> read_coordinates(const std::filesystem::path& path, const Names& ids) {
  Input input{path};
  const std::string sample = input.sample();
  const bool is_dimacs = sample.starts_with("v ") || sample.find("\nv ") != std::string::npos;
  const Dialect dialect{is_dimacs ? ' ' : detect_separator(sample),
                        is_dimacs ? "cp#%" : table_comment_marks};
  Buffer<Point> points{ids.count, {WeightColumn::missing, WeightColumn::missing}};
  bool may_be_header = !is_dimacs;
  each_row(input, dialect, [&](const Rows& row) {
    const std::size_t first = (is_dimacs || row.size() == 4) && same_letters(row[0], "v") ? 1 : 0;
    const auto x = parse_real(row[first + 1]);
    const auto y = parse_real(row[first + 2]);
    if (std::exchange(may_be_header, false) && row.size() == 3 && !is_numeric(row[1]) &&
        !is_numeric(row[2]))
      return;
    if (row.size() != first + 3 || !x || !y)
      throw BadRow{
          "expected 'v ID X Y' or 'ID X Y', with a point as the decimal mark. Correct the row."};
    const auto vertex = ids.find(row[first]);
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
