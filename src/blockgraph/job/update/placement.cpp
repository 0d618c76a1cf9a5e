#include "blockgraph/job/update/placement.hpp"

#include <cmath>

#include "blockgraph/graph/name_pool.hpp"
#include "blockgraph/job/update/edit.hpp"
#include "partitioners/multilevel/split.hpp"

namespace blockgraph {
namespace {

constexpr BlockIndex unplaced = UINT32_MAX;

/// Works outwards from the vertices that have blocks. A group with no such neighbour starts in the
/// next block that is no larger than the mean.
void join_neighbours(const BlockGraph& base, const Level& level, Labels& block_of) {
  const auto blocks = static_cast<BlockIndex>(base.blocks.size());
  Tally ties{blocks};
  Buffer<std::uint32_t> queue;
  std::vector<bool> queued(level.size());
  const auto enqueue = [&](std::uint32_t v, std::uint32_t /*tie*/) {
    if (block_of[v] == unplaced && !queued[v]) queue.push_back(v);
    queued[v] = true;
  };
  for (std::uint32_t v = 0; v < level.size(); ++v) {
    if (block_of[v] != unplaced) level.each_arc(v, enqueue);
  }
  BlockIndex spare = 0;
  const auto next_spare = [&] {
    do spare = (spare + 1) % blocks;
    while (base.blocks[spare].owned > base.graph.vertex_count() / blocks);
    return spare;
  };
  for (std::uint32_t seed = 0, next = 0; seed <= level.size(); ++seed) {
    for (; next < queue.size(); ++next) {
      const std::uint32_t v = queue[next];
      level.each_arc(v, [&](std::uint32_t u, std::uint32_t tie) {
        if (block_of[u] != unplaced) ties.add(block_of[u], tie);
        enqueue(u, tie);
      });
      std::uint32_t strongest = 0;
      ties.drain([&](BlockIndex block, std::uint32_t tie) {
        if (tie > strongest) std::tie(block_of[v], strongest) = std::pair{block, tie};
      });
      if (strongest == 0) block_of[v] = next_spare();
    }
    if (seed < level.size()) enqueue(seed, 0);
  }
}

double imbalance_of(const std::vector<double>& loads) {
  const double total = std::accumulate(loads.begin(), loads.end(), 0.0);
  return total == 0 ? 1 : std::ranges::max(loads) * static_cast<double>(loads.size()) / total;
}

/// Moves things of equal weight out of full blocks: to one that is `preferred`, or else to any.
template <class Preferred>
std::uint64_t spill(std::span<BlockIndex> block_of, BlockIndex blocks, double imbalance,
                    const Preferred& preferred) {
  const double mean = static_cast<double>(block_of.size()) / blocks;
  const double cap = std::max(std::ceil(mean), std::floor(imbalance * mean));
  std::vector<double> loads(blocks);
  for (const BlockIndex block : block_of) ++loads[block];
  std::uint64_t moved = 0;
  const auto offer = [&](std::size_t i, BlockIndex block) {
    if (loads[block_of[i]] <= cap || loads[block] >= cap) return;
    --loads[std::exchange(block_of[i], block)];
    ++loads[block];
    ++moved;
  };
  preferred(offer);
  BlockIndex spare = 0;
  for (std::size_t i = 0; i < block_of.size(); ++i) {
    while (spare + 1 < blocks && loads[spare] >= cap) ++spare;
    offer(i, spare);
  }
  return moved;
}

}  // namespace

void place_changes(const BlockGraph& base, const Changes& earlier, Changes& changes) {
  const Graph& added = changes.added;
  const auto in_base = ranks_in_base(base, changes, added.ids);
  Labels block_of{added.vertex_count(), unplaced};
  for (std::uint32_t v = 0; v < added.vertex_count(); ++v) {
    if (in_base[v] != absent) {
      block_of[v] = base.address(id_at(in_base[v])).block;
    } else if (const auto known = earlier.added.ids.find(added.ids.text(v))) {
      block_of[v] = earlier.block_of[*known];
    }
  }
  const Level level = finest_level(added);
  join_neighbours(base, level, block_of);

  Labels block_of_edge;
  const auto degree = [&](Id v) {
    if (in_base[rank(v)] == absent) return level.degree(rank(v));
    const Address at = base.address(id_at(in_base[rank(v)]));
    return level.degree(rank(v)) + base.blocks[at.block].out.whole_degrees[at.vertex];
  };
  for (std::size_t row = 0; base.vertex_cut && row < added.edge_count(); ++row) {
    const Id lesser = std::ranges::min(added.sources[row], added.targets[row], {}, degree);
    block_of_edge.push_back(block_of[rank(lesser)]);
  }
  changes.block_of = std::move(block_of);
  changes.block_of_edge = std::move(block_of_edge);
}

Census take_census(const BlockGraph& base, const Changes& changes) {
  const Graph& table = base.table();
  const Graph& added = changes.added;
  const auto base_block = [&](Id v) { return base.address(v).block; };
  std::vector<double> vertices;
  std::vector<double> arcs;
  for (const Block& block : base.blocks) {
    vertices.push_back(block.owned);
    arcs.push_back(static_cast<double>(block.out.targets.size()));
  }
  for (const std::uint32_t v : changes.removed_vertices) --vertices[base_block(id_at(v))];
  const auto in_base = ranks_in_base(base, changes, added.ids);
  for (std::uint32_t v = 0; v < added.vertex_count(); ++v)
    vertices[changes.block_of[v]] += in_base[v] == absent ? 1 : 0;

  Census census{static_cast<std::uint64_t>(std::accumulate(vertices.begin(), vertices.end(), 0.0)),
                table.edge_count(), base.quality.cut_edges};
  const auto count = [&](int sign, const Graph& graph, std::size_t row, const auto& block_of,
                         std::span<const BlockIndex> block_of_edge) {
    if (row >= graph.edge_count()) return;
    const BlockIndex from = base.vertex_cut ? block_of_edge[row] : block_of(graph.sources[row]);
    const BlockIndex to = base.vertex_cut ? from : block_of(graph.targets[row]);
    census.edges += sign;
    census.cut_edges += from != to ? sign : 0;
    arcs[from] += sign;
    if (!graph.directed() && graph.sources[row] != graph.targets[row]) arcs[to] += sign;
  };
  for (const std::uint32_t row : changes.removed_rows)
    count(-1, table, row, base_block, base.block_of_edge);
  const auto added_block = [&](Id v) { return changes.block_of[rank(v)]; };
  for (std::size_t row = 0; row < added.sources.size(); ++row)
    count(1, added, row, added_block, changes.block_of_edge);
  census.vertex_imbalance = imbalance_of(vertices);
  census.edge_imbalance = imbalance_of(arcs);
  return census;
}

std::uint64_t even_out(AssignedGraph& assigned, double vertex_imbalance, double edge_imbalance) {
  const Graph& graph = assigned.graph;
  const BlockIndex blocks = assigned.assignment.blocks;
  Labels& block_of = assigned.assignment.block_of;
  if (!assigned.assignment.block_of_edge) {
    const std::vector<BlockIndex> before{block_of.begin(), block_of.end()};
    const Level level = finest_level(graph);
    Split split{level, block_of, blocks, vertex_imbalance, edge_imbalance};
    rebalance(split);
    return std::inner_product(before.begin(), before.end(), block_of.begin(), std::uint64_t{0},
                              std::plus{}, std::not_equal_to{});
  }
  // A block that has a copy of the vertex already is preferred, for its owner and for its edges.
  Labels& block_of_edge = *assigned.assignment.block_of_edge;
  const auto each_end = [&](const auto& visit) {
    for (std::size_t row = 0; row < graph.edge_count(); ++row) {
      for (const Id end : {graph.sources[row], graph.targets[row]}) visit(row, rank(end));
    }
  };
  const std::uint64_t owners = spill(block_of, blocks, vertex_imbalance, [&](const auto& offer) {
    each_end([&](std::size_t row, std::uint32_t v) { offer(v, block_of_edge[row]); });
  });
  return owners + spill(block_of_edge, blocks, edge_imbalance, [&](const auto& offer) {
           each_end([&](std::size_t row, std::uint32_t v) { offer(row, block_of[v]); });
         });
}

}  // namespace blockgraph
