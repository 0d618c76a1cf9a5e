#include "blockgraph/io/formats/grid_header.hpp"

#include <cmath>
#include <map>

#include <fmt/core.h>

#include "blockgraph/graph/attribute.hpp"
#include "blockgraph/io/formats/formats.hpp"
#include "blockgraph/io/parse_rows.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

namespace fs = std::filesystem;

const std::vector<std::string> keys{"ncols",     "nrows",       "xllcorner", "yllcorner",
                                    "xllcenter", "yllcenter",   "cellsize",  "dx",
                                    "dy",        "nodata_value"};

bool is_key(std::string_view word) { return std::ranges::contains(keys, lowercase(word)); }

/// What must hold of a key's value, or null if it holds.
const char* broken_rule(const std::string& key, double value) {
  if (key == "nodata_value") return nullptr;
  if (key == "ncols" || key == "nrows") {
    return value >= 1 && value <= GridShape::longest_side && value == std::floor(value)
               ? nullptr
               : "a whole number from 1 to 1,048,576";
  }
  if (key.find("ll") == 1) return std::abs(value) <= 1e12 ? nullptr : "within 1e12 of zero";
  return value >= 1e-12 && value <= 1e12 ? nullptr : "from 1e-12 to 1e12";
}

std::map<std::string, double> read_values(Input& input) {
  std::map<std::string, double> values;
  for (; const auto line = peek_header_line(input, {}); input.take_line()) {
    const std::vector<std::string>& fields = line->fields;
    if (grid_number(fields[0])) break;
    const std::string key = lowercase(fields[0]);
    const auto value = fields.size() == 2 ? grid_number(fields[1]) : std::nullopt;
    if (!is_key(key) || !value) {
      input.refuse(input.line(),
                   fmt::format("expected heights, or a line of an ESRI ASCII grid's header such as "
                               "'ncols 100', but found {}. Correct or delete it.",
                               quote(line->text)));
    }
    if (const char* rule = broken_rule(key, *value))
      input.refuse(input.line(), fmt::format("{} is {}, but must be {}. Correct it.", key,
                                             quote(fields[1]), rule));
    if (!values.emplace(key, *value).second)
      input.refuse(input.line(), key + " is given twice. Keep one.");
  }
  return values;
}

/// The last unit that a piece of a .prj file names.
std::string last_unit(std::string_view text) {
  const std::size_t at = text.rfind("unit");
  if (at == std::string_view::npos) return GridShape::unstated;
  const std::string_view name = text.substr(at, text.find_first_of(",\n", at) - at);
  const auto has = [&](const char* part) { return name.contains(part); };
  if (has("foot") || has("feet")) return has("us") ? "us-feet" : "feet";
  if ((has("meter") || has("metre") || has("\"m\"")) && !has("kilo") && !has("centi"))
    return "metres";
  return has("degree") || has(" dd") ? "degrees" : "other";
}

/// A .prj file holds well-known text, or ArcInfo's lines of keywords.
void read_units(const fs::path& grid, GridShape& shape) {
  fs::path path = without_compression_suffix(grid.string());
  std::error_code error;
  if (grid.empty() || (!fs::is_regular_file(path.replace_extension(".prj"), error) &&
                       !fs::is_regular_file(path.replace_extension(".PRJ"), error)))
    return;
  std::string text = lowercase(Input{path}.take_bytes());
  const bool has_lines = !text.contains('[');
  if (const std::size_t at = text.find(has_lines ? "zunits" : "vert"); at != std::string::npos) {
    const std::size_t length = has_lines ? text.find('\n', at) - at : std::string::npos;
    const std::string unit = last_unit(text.substr(at, length));
    if (unit != "other") shape.height_units = unit;
    text.erase(at, length);
  }
  shape.units = last_unit(text);
}

}  // namespace

std::optional<double> grid_number(std::string_view text) {
  if (const auto value = parse_real(text)) return value;
  if (same_letters(text, "nan") || same_letters(text, "-nan")) return NAN;
  return parse_real(with_decimal_point(text));
}

bool starts_like_grid(const std::string& sample) {
  Rows rows{sample, {}};
  for (int row = 0; row < 4; ++row) {
    if (!rows.next() || rows.size() != 2 || !is_key(rows[0])) return false;
  }
  return true;
}

GridHeader read_grid_header(Input& input) {
  const auto values = read_values(input);
  const auto value = [&](const std::string& key, const std::string& other = {}) {
    if (values.contains(key) == values.contains(other)) {
      input.refuse(
          input.line(),
          values.contains(key)
              ? fmt::format("the header has both {} and {}. Keep one.", key, other)
              : fmt::format("the header of an ESRI ASCII grid needs {} before this line. Add it.",
                            key));
    }
    return values.at(values.contains(key) ? key : other);
  };
  GridHeader header;
  GridShape& shape = header.shape;
  shape.columns = static_cast<std::uint32_t>(value("ncols"));
  shape.rows = static_cast<std::uint32_t>(value("nrows"));
  shape.cell_width = value("cellsize", "dx");
  shape.cell_height = value("cellsize", "dy");
  shape.left =
      value("xllcorner", "xllcenter") - (values.contains("xllcenter") ? shape.cell_width / 2 : 0);
  shape.bottom =
      value("yllcorner", "yllcenter") - (values.contains("yllcenter") ? shape.cell_height / 2 : 0);
  if (values.contains("nodata_value")) header.no_data = values.at("nodata_value");
  read_units(input.path(), shape);
  return header;
}

}  // namespace blockgraph
