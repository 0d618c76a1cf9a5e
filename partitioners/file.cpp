// Blocks that another tool chose. gpmetis and KaHIP write a block on each line, for the vertices in
// the order of their ids, which is the order of a METIS file. `--assignment` writes a vertex and
// its block on each line, below a header, whose names say which column is which.
#include <fmt/core.h>

#include "blockgraph/io/each_row.hpp"
#include "blockgraph/io/formats/table_shape.hpp"
#include "blockgraph/partitioner.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

constexpr BlockIndex unplaced = UINT32_MAX;

BlockIndex block_in(std::string_view field, BlockIndex asked) {
  const auto block = parse_integer(field);
  const BlockIndex limit = asked != 0 ? asked : most_blocks;
  if (block && *block >= 0 && *block < limit) return static_cast<BlockIndex>(*block);
  throw BadRow{fmt::format("a block must be a whole number from 0 to {}. Correct the row{}.",
                           limit - 1, asked != 0 ? ", or leave out --blocks" : "")};
}

std::uint32_t vertex_in(std::string_view field, const Names& ids) {
  auto vertex = ids.find(field);
  // A CSV result guards an id that looks like a formula.
  if (!vertex && field.starts_with('\'')) vertex = ids.find(field.substr(1));
  if (!vertex)
    throw BadRow{fmt::format(
        "the graph has no vertex {}. Check that the file was made for this graph.", quote(field))};
  return *vertex;
}

std::optional<std::size_t> block_column(const Cells& names) {
  for (const char* name :
       {"block", "block_id", "partition", "partition_id", "part", "cluster", "community"}) {
    if (const auto column = named_column(names, name)) return column;
  }
  return std::nullopt;
}

struct BlockTable {
  Dialect dialect;
  std::size_t width = 1;
  std::size_t block = 0;
  std::optional<std::size_t> vertex;  ///< None if the rows are in the order of the ids.
};

/// Consumes what stands above the rows.
BlockTable find_block_table(Input& input) {
  const Preamble preamble = read_preamble(input);
  TableShape shape = sample_table(input, {}, preamble);
  if (shape.rows.empty()) return {shape.dialect};
  const std::size_t first = shape.heading_rows(
      [](const Cells& names) { return id_column(names) && block_column(names); });
  const SampleRow& top = shape.rows[first > 0 ? first - 1 : 0];
  const Cells names = first > 0 ? top.cells : Cells{};
  const auto vertex = id_column(names);
  const auto block = block_column(names);
  BlockTable table{.width = shape.rows[std::min(first, shape.rows.size() - 1)].cells.size()};
  if (vertex && block) {
    table = {.width = names.size(), .block = *block, .vertex = vertex};
  } else if (table.width == 2) {
    table.block = names.size() == 2 && (block == 0U || vertex == 1U) ? 0 : 1;
    table.vertex = 1 - table.block;
  } else if (table.width > 2) {
    input.refuse(top.line,
                 fmt::format("cannot tell which columns of {} hold a vertex and its block. "
                             "Call them vertex and block in a header.",
                             quote(top.text)));
  }
  shape.expect_rows(first, table.width, first > 0);
  shape.skip_to(first, input);
  table.dialect = shape.dialect;
  return table;
}

Assignment read_blocks(const PartitionRequest& request) {
  const Names& ids = request.graph.ids;
  Input input{request.inputs.file};
  const BlockTable table = find_block_table(input);
  Assignment result{std::max(request.blocks, 1U), {ids.count, unplaced}};
  std::size_t placed = 0;
  each_row(input, table.dialect, [&](const Rows& row) {
    if (row.size() > table.width)
      throw BadRow{fmt::format("expected {}, as on the first row.", counted(table.width, "field"))};
    const BlockIndex block = block_in(row[table.block], request.blocks);
    const std::size_t vertex = table.vertex ? vertex_in(row[*table.vertex], ids) : placed;
    ++placed;
    if (vertex < ids.count && std::exchange(result.block_of[vertex], block) != unplaced)
      throw BadRow{"the vertex has a block already. Keep one row for it."};
    result.blocks = std::max(result.blocks, block + 1);
  });
  if (placed == ids.count) return result;
  const auto* missing = std::ranges::find(result.block_of, unplaced);
  input.refuse(fmt::format(
      "it gives blocks to {}, but the graph has {}{}. Check that the file was made for this graph.",
      counted(placed, "vertex", "vertices"), with_commas(ids.count),
      placed < ids.count
          ? ": " + quote(ids.text(static_cast<std::uint32_t>(missing - result.block_of.begin()))) +
                " has none"
          : ""));
}

const auto registered =
    register_partitioner({.name = "file",
                          .summary = "blocks from gpmetis, KaHIP or --assignment",
                          .assign = read_blocks,
                          .reads_file = true});

}  // namespace
}  // namespace blockgraph
