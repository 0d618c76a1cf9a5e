// Blogel's graph Voronoi diagram: random seeds grow cells by one breadth-first search, and the
// cells are packed into blocks, the largest first.
//
// A cell that grows too large is dissolved, and what is left is seeded again more thickly. Blogel
// keeps each component of the last leftovers whole; here they too are cut to a cell's size, since
// in a small world they can be most of the graph. A vertex joins the least seed that is nearest.
#include "blockgraph/support/random.hpp"
#include "partitioners/common/packing.hpp"
#include "partitioners/multilevel/level.hpp"

namespace blockgraph {
namespace {

constexpr double first_rate = 0.001;
constexpr double last_rate = 0.1;
constexpr double stalled_share = 0.9;
constexpr unsigned most_hops = 50;
constexpr std::uint32_t least_cells_per_block = 8;
constexpr std::uint32_t no_cell = UINT32_MAX;

class Diagram {
 public:
  Diagram(const Level& level, BlockIndex blocks)
      : level_{level},
        cell_of_{level.size(), no_cell},
        largest_{level.size() / blocks / least_cells_per_block + 1} {}

  /// Returns how many vertices joined a cell that was kept.
  std::size_t sow(double rate, Random& random) {
    queue_.clear();
    for (std::uint32_t v = 0; v < level_.size(); ++v) {
      if (cell_of_[v] == no_cell && random.chance(rate)) join(v, new_cell());
    }
    std::size_t next = 0;
    for (unsigned hop = 0; hop < most_hops; ++hop) {
      for (const std::size_t end = queue_.size(); next < end; ++next)
        grow(queue_[next], UINT32_MAX);
    }
    std::size_t kept = queue_.size();
    for (const std::uint32_t v : queue_) {
      if (sizes_[cell_of_[v]] <= largest_) continue;
      cell_of_[v] = no_cell;
      --kept;
    }
    std::ranges::replace_if(sizes_, [&](std::uint64_t size) { return size > largest_; }, 0);
    return kept;
  }

  void sweep_up() {
    for (std::uint32_t v = 0; v < level_.size(); ++v) {
      if (cell_of_[v] != no_cell) continue;
      queue_.clear();
      join(v, new_cell());
      for (std::size_t next = 0; next < queue_.size() && queue_.size() < largest_; ++next)
        grow(queue_[next], largest_);
    }
  }

  Assignment pack(BlockIndex blocks) {
    Packing packing{std::move(sizes_), blocks};
    packing.place_all_evenly();
    for (std::uint32_t& cell : cell_of_) cell = packing.block_of_item()[cell];
    return {blocks, std::move(cell_of_)};
  }

 private:
  std::uint32_t new_cell() {
    sizes_.push_back(0);
    return static_cast<std::uint32_t>(sizes_.size() - 1);
  }
  void join(std::uint32_t v, std::uint32_t cell) {
    cell_of_[v] = cell;
    ++sizes_[cell];
    queue_.push_back(v);
  }
  void grow(std::uint32_t from, std::uint32_t limit) {
    const std::uint32_t cell = cell_of_[from];
    level_.each_arc(from, [&](std::uint32_t v, std::uint32_t /*weight*/) {
      if (cell_of_[v] == no_cell && sizes_[cell] < limit) join(v, cell);
    });
  }

  const Level& level_;
  Labels cell_of_;
  std::uint32_t largest_;
  std::vector<std::uint64_t> sizes_;
  Buffer<std::uint32_t> queue_;
};

Assignment grow_cells(const PartitionRequest& request) {
  const Level level = finest_level(request.graph);
  const BlockIndex blocks = block_count(request, false);
  Diagram diagram{level, blocks};
  Random random{request.seed};
  // A small graph needs more seeds than Blogel's rate gives, or every cell would be too large.
  double rate =
      std::max(first_rate, 2.0 * least_cells_per_block * blocks / std::max(level.size(), 1U));
  for (double left = level.size(); left > 0 && rate <= last_rate;) {
    const double before =
        std::exchange(left, left - static_cast<double>(diagram.sow(rate, random)));
    if (left > stalled_share * before) break;
    rate *= 2;
  }
  diagram.sweep_up();
  return diagram.pack(blocks);
}

const auto registered =
    register_partitioner({"voronoi", "cells grown from random seeds, as in Blogel", grow_cells});

}  // namespace
}  // namespace blockgraph
