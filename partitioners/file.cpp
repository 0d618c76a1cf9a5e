// Blocks that another tool chose. gpmetis and KaHIP write a block on each line, for the vertices in
// the order of their ids, which is the order of a METIS file. `--assignment` writes a vertex and
// its block on each line, below a header.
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

Assignment read_blocks(const PartitionRequest& request) {
  const Names& ids = request.graph.ids;
  Input input{request.inputs.file};
  Assignment result{std::max(request.blocks, 1U), {ids.count, unplaced}};
  std::size_t columns = 0;
  std::size_t placed = 0;
  each_row(input, {detect_separator(input.sample()), table_comment_marks}, [&](const Rows& row) {
    if (columns == 0) {
      columns = row.size();
      if (columns > 2)
        throw BadRow{"expected a block, or a vertex and its block. Leave out the other columns."};
      if (!is_numeric(row[columns - 1])) return;
    }
    if (row.size() != columns)
      throw BadRow{fmt::format("expected {}, as on the first row.", counted(columns, "field"))};
    const BlockIndex block = block_in(row[columns - 1], request.blocks);
    const std::size_t vertex = columns == 1 ? placed : vertex_in(row[0], ids);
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
