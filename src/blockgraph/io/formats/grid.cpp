// An ESRI ASCII grid of heights, as a graph of tiles with an edge between each two that share a
// side. Partitioners place whole tiles, so a cell costs no more than its height.
#include <cmath>

#include <fmt/core.h>

#include "blockgraph/graph/documents.hpp"
#include "blockgraph/io/formats/formats.hpp"
#include "blockgraph/io/formats/grid_header.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

/// Writers round a float's extreme value to different numbers of digits.
bool is_no_data(double height, double mark) {
  return std::isnan(height) || height == mark ||
         (std::abs(mark) > 1e30 && std::abs(height / mark - 1) < 1e-4);
}

bool is_usual_mark(double height) {
  return height == -32768 || height == -32767 || std::abs(height) > 1e15;
}

class GridReader {
 public:
  GridReader(Input& input, EdgeSink& sink) : input_{input}, sink_{sink} {}

  void read() {
    const double cells = static_cast<double>(shape_.columns) * shape_.rows;
    if (cells > most_elements)
      input_.refuse(fmt::format("it declares {:.0f} cells, but the limit is {}. Crop the grid.",
                                cells, with_commas(most_elements)));
    sink_.detected(fmt::format("ESRI ASCII grid of {} by {} cells", shape_.columns, shape_.rows));
    sink_.declare_direction(
        input_, Direction::undirected,
        fmt::format("it is a grid, in tiles of {0} by {0} cells", GridShape::tile_side));
    Buffer<char> text;
    for (std::uint64_t first = line_; input_.take_rows({}, text); first = input_.line()) {
      Rows rows{{text.data(), text.size()}, {}, first};
      try {
        while (rows.next()) add_line(rows);
      } catch (const BadRow& bad) {
        input_.refuse(rows.line(), bad.problem);
      }
    }
    if (row_ == shape_.rows) return;
    input_.refuse(line_, fmt::format("the heights end here after {}, but the header declares {} of "
                                     "{}. Fetch the file again, or correct the header.",
                                     counted(row_, "whole row"), shape_.rows,
                                     counted(shape_.columns, "height")));
  }

 private:
  /// Rows may be wrapped, but where the first line is a row every line must be.
  void add_line(const Rows& line) {
    line_ = line.line();
    if (row_ == 0 && column_ == 0) lines_are_rows_ = line.size() == shape_.columns;
    if (lines_are_rows_ && line.size() != shape_.columns)
      throw BadRow{fmt::format("this row has {}, but ncols is {}. Correct it.",
                               counted(line.size(), "height"), shape_.columns)};
    for (const std::string_view field : line.fields()) add_height(field);
  }

  void add_height(std::string_view field) {
    const auto height = grid_number(field);
    if (!height)
      throw BadRow{fmt::format("the height {} is not a number. Correct it.", quote(field))};
    if (row_ == shape_.rows)
      throw BadRow{
          fmt::format("there are more heights than the header's {} of {}. Correct ncols and nrows.",
                      counted(shape_.rows, "row"), shape_.columns)};
    std::string& tile = band_[column_ / GridShape::tile_side];
    if (is_no_data(*height, header_.no_data)) {
      tile += grid_attribute::no_height;
    } else if (is_usual_mark(*height)) {
      throw BadRow{
          fmt::format("the height {} looks like a mark for missing data, but NODATA_value is {}. "
                      "Make them agree.",
                      quote(field), header_.no_data)};
    } else if (!field.contains(',')) {
      tile += field;
    } else {
      tile += fmt::format("{}", *height);
    }
    tile += ' ';
    if (++column_ < shape_.columns) return;
    column_ = 0;
    ++row_;
    if (row_ % GridShape::tile_side == 0 || row_ == shape_.rows) add_band();
  }

  void add_band() {
    const std::string whole = shape_.text();
    for (std::uint32_t i = 0; i < band_.size(); ++i) {
      const std::uint32_t column = i * GridShape::tile_side;
      const std::uint32_t tile = shape_.tile_of(column, row_ - 1);
      batch_.vertices.push_plain(tile);
      batch_.set_vertex_attribute(x_, fmt::format("{}", shape_.left + column * shape_.cell_width));
      batch_.set_vertex_attribute(y_, fmt::format("{}", shape_.top() - row_ * shape_.cell_height));
      batch_.set_vertex_attribute(whole_, whole);
      batch_.set_vertex_attribute(heights_, band_[i]);
      band_[i].clear();
      if (i > 0) batch_.add_edge(tile - 1, tile);
      if (tile >= band_.size()) batch_.add_edge(tile - shape_.tiles_across(), tile);
    }
    sink_.flush(batch_, input_);
  }

  Input& input_;
  EdgeSink& sink_;
  const GridHeader header_ = read_grid_header(input_);
  const GridShape& shape_ = header_.shape;
  ColumnIndex x_ = sink_.vertex_column("x");
  ColumnIndex y_ = sink_.vertex_column("y");
  ColumnIndex whole_ = sink_.vertex_column(grid_attribute::shape);
  ColumnIndex heights_ = sink_.vertex_column(grid_attribute::heights);
  std::vector<std::string> band_ =
      std::vector<std::string>(shape_.tiles_across());  ///< One row of tiles.
  Batch batch_;
  std::uint64_t line_ = input_.line();
  std::uint32_t row_ = 0;
  std::uint32_t column_ = 0;
  bool lines_are_rows_ = false;
};

}  // namespace

void read_grid(Input& input, EdgeSink& sink) {
  if (sink.file_number() > 1)
    input.refuse("a grid is a graph of its own. Give one file at a time, or merge them first.");
  GridReader{input, sink}.read();
}

}  // namespace blockgraph
