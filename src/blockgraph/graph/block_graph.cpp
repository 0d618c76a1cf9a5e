#include "blockgraph/graph/block_graph.hpp"

#include <boost/sort/spreadsort/integer_sort.hpp>

#include "blockgraph/graph/grouping.hpp"
#include "blockgraph/graph/hubs.hpp"
#include "blockgraph/graph/repeats.hpp"
#include "blockgraph/support/arena.hpp"

namespace blockgraph {
namespace {

/// For each block, the ends of its edges that other blocks own, with repeats.
Groups<Id> far_ends(const Graph& graph, const Assignment& assignment) {
  const BlockIndex* block_of = assignment.block_of.data();
  const Id* sources = graph.sources.data();
  const Id* targets = graph.targets.data();
  if (assignment.block_of_edge) {
    return group<Id>(assignment.blocks, graph.edge_count(), [&](std::size_t row, auto&& emit) {
      const BlockIndex block = (*assignment.block_of_edge)[row];
      for (const Id end : {sources[row], targets[row]}) {
        if (block_of[rank(end)] != block) emit(block, end);
      }
    });
  }
  return group<Id>(assignment.blocks, graph.edge_count(), [=](std::size_t row, auto&& emit) {
    const BlockIndex from = block_of[rank(sources[row])];
    const BlockIndex to = block_of[rank(targets[row])];
    if (from == to) return;
    emit(from, targets[row]);
    emit(to, sources[row]);
  });
}

/// Removes repeats from each block's list, in place, and returns the lists that are left.
std::vector<std::span<Id>> distinct(Groups<Id>& lists, std::size_t vertices) {
  std::vector<std::span<Id>> kept(lists.size());
  std::vector<Buffer<bool>> marks(available_cores());
  parallel_for(lists.size(), [&](std::size_t block, unsigned thread) {
    auto& seen = marks[thread];
    seen.resize(vertices, false);
    const auto list = lists[block];
    std::size_t count = 0;
    for (const Id id : list) {
      list[count] = id;
      count += std::exchange(seen[rank(id)], true) ? 0 : 1;
    }
    kept[block] = list.first(count);
    for (const Id id : kept[block]) seen[rank(id)] = false;
  });
  return kept;
}

void list_copies(BlockGraph& cut, const Arena& arena) {
  std::vector<std::uint32_t> first_key{0};
  for (const Block& block : cut.blocks) first_key.push_back(first_key.back() + block.boundary);
  auto groups =
      group<Address>(first_key.back(), cut.blocks.size(), [&](std::size_t b, auto&& emit) {
        const Block& block = cut.blocks[b];
        for (Vertex ghost = block.owned; ghost < block.size(); ++ghost) {
          const Address owner = block.address(ghost);
          emit(first_key[owner.block] + owner.vertex, Address{block.index, ghost});
        }
      });
  const Array<Address> copies{std::move(groups.items)};
  for (Block& block : cut.blocks) {
    const std::span offsets{groups.offsets.data() + first_key[block.index], block.boundary + 1};
    block.copies = copies.slice(offsets.front(), offsets.back() - offsets.front());
    block.copy_offsets = arena.make<std::uint32_t>(offsets.size(), [&](auto into) {
      std::ranges::transform(offsets, into.begin(), [&](auto at) { return at - offsets.front(); });
    });
  }
  cut.quality.boundary_vertices = first_key.back();
  cut.quality.ghosts = copies.size();
}

}  // namespace

const Graph& BlockGraph::table() const {
  if (integrity) integrity->check_table();
  return graph;
}

const Graph& BlockGraph::table_with_attributes() const {
  for (const auto* attributes : {&graph.edge_attributes, &graph.vertex_attributes}) {
    for (const Attribute& attribute : *attributes) {
      if (integrity) integrity->check_attribute(attribute);
    }
  }
  return table();
}

Address BlockGraph::address(Id id) const {
  const std::uint32_t position = positions[rank(id)];
  const auto block = std::upper_bound(starts.begin(), starts.end(), position) - 1;
  return {static_cast<BlockIndex>(block - starts.begin()), position - *block};
}

double BlockGraph::imbalance(std::size_t (*size_of)(const Block&)) const {
  std::size_t largest = 0;
  std::size_t total = 0;
  for (const Block& block : blocks) {
    largest = std::max(largest, size_of(block));
    total += size_of(block);
  }
  return total == 0 ? 1 : static_cast<double>(largest * blocks.size()) / static_cast<double>(total);
}

Assignment BlockGraph::assignment() const {
  Assignment result{static_cast<BlockIndex>(blocks.size()), Buffer<BlockIndex>{positions.size()}};
  parallel_each(positions.size(),
                [&](std::size_t i) { result.block_of[i] = address(id_at(i)).block; });
  if (vertex_cut) {
    table();
    result.block_of_edge.emplace().append(block_of_edge);
  }
  return result;
}

std::optional<Array<char>> BlockGraph::extra(const std::string& name) const {
  const auto found = extras.find(name);
  if (found == extras.end()) return std::nullopt;
  if (integrity) integrity->check_extra(name);
  return found->second;
}

double BlockGraph::replication_factor() const {
  return 1 + static_cast<double>(quality.ghosts) / std::max(graph.vertex_count(), 1U);
}

BlockGraph cut_into_blocks(Graph graph, const Assignment& assignment, std::string method) {
  if (!graph.directed()) fold_mirrors(graph);
  const std::size_t vertices = graph.vertex_count();
  BlockGraph cut{.graph = std::move(graph), .method = std::move(method)};
  cut.weight_summary = summarize(cut.graph.weights);

  auto ends = far_ends(cut.graph, assignment);
  cut.vertex_cut = assignment.block_of_edge.has_value();
  if (cut.vertex_cut) {
    Buffer<BlockIndex> block_of_edge;
    block_of_edge.append(*assignment.block_of_edge);
    cut.block_of_edge = std::move(block_of_edge);
  } else {
    cut.quality.cut_edges = ends.items.size() / 2;
  }
  const auto ghosts = distinct(ends, vertices);
  Buffer<bool> on_boundary{vertices, false};
  for (const auto list : ghosts) {
    for (const Id id : list) on_boundary[rank(id)] = true;
  }

  cut.small_world = assignment.small_world.value_or(
      is_small_world(vertices, cut.graph.edge_count(), cut.quality.cut_edges));
  const Buffer<Id> order = cut.small_world ? hubs_first(cut.graph) : Buffer<Id>{};
  Buffer<std::uint32_t> positions{vertices};
  Buffer<Id> by_position{vertices};
  const auto runs = group_into(
      2 * std::size_t{assignment.blocks}, vertices,
      [&](std::size_t place, auto&& emit) {
        const std::size_t i = order.empty() ? place : rank(order[place]);
        emit(2 * assignment.block_of[i] + (on_boundary[i] ? 0 : 1), i);
      },
      [](std::size_t /*entries*/) {},
      [&](std::uint32_t position, std::size_t i) {
        positions[i] = position;
        by_position[position] = id_at(i);
      });
  Buffer<std::uint32_t> starts;
  for (std::size_t run = 0; run < runs.size(); run += 2) starts.push_back(runs[run]);

  const Arena arena;
  cut.blocks.resize(assignment.blocks);
  parallel_for(cut.blocks.size(), [&](std::size_t b, unsigned /*thread*/) {
    Block& block = cut.blocks[b];
    block.index = static_cast<BlockIndex>(b);
    block.vertex_cut = cut.vertex_cut;
    block.boundary = runs[2 * b + 1] - starts[b];
    block.owned = starts[b + 1] - starts[b];
    Buffer<std::uint32_t> far{ghosts[b].size()};
    std::ranges::transform(ghosts[b], far.begin(), [&](Id id) { return positions[rank(id)]; });
    boost::sort::spreadsort::integer_sort(far.begin(), far.end());
    block.ids = arena.make<Id>(block.owned + far.size(), [&](auto ids) {
      const auto rest = std::copy_n(by_position.begin() + starts[b], block.owned, ids.begin());
      std::ranges::transform(far, rest, [&](auto position) { return by_position[position]; });
    });
    block.owners = arena.make<Address>(far.size(), [&](auto owners) {
      std::ranges::transform(far, owners.begin(), [&](std::uint32_t position) {
        const BlockIndex owner = assignment.block_of[rank(by_position[position])];
        return Address{owner, position - starts[owner]};
      });
    });
  });
  cut.starts = std::move(starts);
  cut.positions = std::move(positions);
  list_copies(cut, arena);
  return cut;
}

}  // namespace blockgraph
