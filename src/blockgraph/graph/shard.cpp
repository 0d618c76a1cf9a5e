#include "blockgraph/graph/shard.hpp"

#include "blockgraph/graph/grouping.hpp"
#include "blockgraph/graph/hubs.hpp"
#include "blockgraph/graph/repeats.hpp"
#include "blockgraph/graph/route_rows.hpp"

namespace blockgraph {
namespace {

/// The ranks of the vertices that the rank holds, and of their neighbours.
Buffer<std::uint32_t> near_vertices(const Graph& graph, const Assignment& assignment,
                                    const Ranks& ranks) {
  std::vector<bool> is_held(assignment.blocks);
  for (BlockIndex block = 0; block < assignment.blocks; ++block)
    is_held[block] = ranks.holds(block);
  std::vector<bool> is_end(graph.vertex_count());
  for (const auto* ends : {&graph.sources, &graph.targets}) {
    for (const Id id : *ends) is_end[rank(id)] = true;
  }
  Buffer<std::uint32_t> near;
  for (std::uint32_t v = 0; v < graph.vertex_count(); ++v) {
    if (is_end[v] || is_held[assignment.block_of[v]]) near.push_back(v);
  }
  return near;
}

/// Stands in for arrays of other ranks' blocks, of which only the size is read. Being never
/// touched, it takes no memory.
template <class T>
Array<T> placeholder(std::size_t size) {
  return Buffer<T>{size};
}

template <class T, class Make>
Array<T> made(std::size_t size, const Make& make) {
  Buffer<T> items{size};
  for (std::size_t i = 0; i < size; ++i) items[i] = make(i);
  return items;
}

}  // namespace

Shard::Shard(Graph share, Assignment assignment, bool keeps_weights, Ranks& ranks) : ranks_{ranks} {
  for (BlockIndex block = 0; block < assignment.blocks; ++block) {
    if (ranks.holds(block)) held_.push_back(block);
  }
  route_rows(share, assignment, ranks);
  const Buffer<std::uint32_t> near = near_vertices(share, assignment, ranks);
  Buffer<BlockIndex> block_of{near.size()};
  for (std::size_t v = 0; v < near.size(); ++v) block_of[v] = assignment.block_of[near[v]];
  assignment.block_of = std::move(block_of);

  const Names ids = std::exchange(share.ids, {.count = share.vertex_count()});
  auto vertex_attributes = std::exchange(share.vertex_attributes, {});
  select_vertices(share, near);
  share.ids = {.count = share.vertex_count()};
  if (share.simplified) simplify(share);
  if (!share.directed()) fold_mirrors(share);
  if (!keeps_weights) std::tie(share.weights, share.weight_name) = std::pair{Weights{}, ""};

  graph.graph = near_.graph = share;
  graph.graph.ids = ids;
  graph.graph.vertex_attributes = std::move(vertex_attributes);
  graph.blocks.resize(assignment.blocks);
  add_up(assignment);
  assignment.small_world = graph.small_world =
      is_small_world(ids.count, graph.graph.edge_count(), graph.quality.cut_edges);

  near_ = cut_into_blocks(std::move(share), assignment, {});
  learn_sizes();
  learn_positions(graph, [&](BlockIndex block, Vertex v) {
    return id_at(near[rank(near_.blocks[block].ids[v])]);
  });
  for (const BlockIndex block : held_) address_ghosts(block, near);
  learn_copies();
}

/// A row counts on the rank that holds its source.
void Shard::add_up(const Assignment& assignment) {
  const Graph& table = near_.graph;
  std::uint64_t edges = 0;
  std::uint64_t cut_edges = 0;
  Buffer<std::uint32_t> rows;
  for (std::uint32_t row = 0; row < table.sources.size(); ++row) {
    const BlockIndex block = assignment.block_of[rank(table.sources[row])];
    if (!ranks_.holds(block)) continue;
    if (table.weighted()) rows.push_back(row);
    if (row >= table.edge_count()) continue;
    ++edges;
    cut_edges += block != assignment.block_of[rank(table.targets[row])] ? 1 : 0;
  }
  const WeightSummary own = std::visit(
      [&]<class T>(const Array<T>& all) {
        return summarize(made<T>(rows.size(), [&](std::size_t i) { return all[rows[i]]; }));
      },
      table.weights);
  WeightSummary& summary = graph.weight_summary = {.typical = 0};
  // One more row for each rank keeps the mean positive in a graph that has no edges.
  const auto all_rows = static_cast<double>(ranks_.sum(rows.size() + 1));
  for (const auto& [part, count] : ranks_.gather(std::pair{own, rows.size() + 1})) {
    summary.typical += part.typical * static_cast<double>(count) / all_rows;
    summary.total += part.total;
    summary.greatest = std::max(summary.greatest, part.greatest);
    summary.least = std::min(summary.least, part.least);
  }
  graph.quality.cut_edges = ranks_.sum(cut_edges);
  graph.graph.sources = graph.graph.targets = {};
  graph.graph.mirrors = 0;
  graph.graph.forgotten_edges = ranks_.sum(edges);
}

void Shard::learn_sizes() {
  struct Sizes {
    BlockIndex index;
    Vertex boundary;
    Vertex owned;
    Vertex all;
  };
  std::vector<Sizes> own;
  for (const BlockIndex index : held_) {
    const Block& block = near_.blocks[index];
    own.push_back({index, block.boundary, block.owned, block.size()});
  }
  const auto no_ids = placeholder<Id>(graph.graph.vertex_count());
  for (const auto& of_rank : ranks_.gather(own)) {
    for (const auto [index, boundary, owned, all] : of_rank) {
      graph.blocks.at(index) = {
          .index = index, .boundary = boundary, .owned = owned, .ids = no_ids.slice(0, all)};
      graph.quality.boundary_vertices += boundary;
      graph.quality.ghosts += all - owned;
    }
  }
  Buffer<std::uint32_t> starts{1, 0};
  for (const Block& block : graph.blocks) starts.push_back(starts.back() + block.owned);

  graph.starts = std::move(starts);
}

void Shard::learn_positions(BlockGraph& whole, const std::function<Id(BlockIndex, Vertex)>& id_of) {
  Buffer<std::uint32_t> positions{whole.graph.vertex_count()};
  ranks_.share(
      held_.size(),
      [&](std::size_t i, Bytes& out) {
        encode(out, held_[i]);
        for (Vertex v = 0; v < whole.blocks[held_[i]].owned; ++v) encode(out, id_of(held_[i], v));
      },
      [&](Decoder& in) {
        const Block& block = whole.blocks.at(in.read<BlockIndex>());
        for (Vertex v = 0; v < block.owned; ++v) {
          const auto id = in.read<std::uint32_t>();
          if (id >= positions.size())
            throw RunError{"a rank holds a vertex that others do not know"};
          positions[id] = whole.starts[block.index] + v;
        }
      });
  whole.positions = std::move(positions);
}

/// Ghosts must be in the order of their true addresses before arcs are laid out.
void Shard::address_ghosts(BlockIndex index, std::span<const std::uint32_t> whole_ranks) {
  Block& near = near_.blocks[index];
  const auto whole_id = [&](Vertex v) { return id_at(whole_ranks[rank(near.ids[v])]); };
  std::vector<std::pair<Address, Vertex>> ghosts;
  for (Vertex v = near.owned; v < near.size(); ++v)
    ghosts.emplace_back(graph.address(whole_id(v)), v);
  std::ranges::sort(ghosts);
  near.owners =
      made<Address>(ghosts.size(), [&](std::size_t i) { return near.address(ghosts[i].second); });
  near.ids = made<Id>(near.size(), [&](std::size_t v) {
    return near.ids[v < near.owned ? v : ghosts[v - near.owned].second];
  });
  Block& block = graph.blocks[index];
  block.ids =
      made<Id>(near.size(), [&](std::size_t v) { return whole_id(static_cast<Vertex>(v)); });
  block.owners = made<Address>(ghosts.size(), [&](std::size_t i) { return ghosts[i].first; });
}

void Shard::learn_copies() {
  struct Copy {
    Vertex of;
    Address at;
  };
  std::vector<Buffer<Copy>> copies(graph.blocks.size());
  ranks_.deal(
      held_.size(),
      [&](std::size_t i, std::vector<Bytes>& batches) {
        const Block& block = graph.blocks[held_[i]];
        for (Vertex v = block.owned; v < block.size(); ++v) {
          const Address owner = block.address(v);
          encode(batches[ranks_.holder_of(owner.block)],
                 std::array{owner, Address{block.index, v}});
        }
      },
      [&](unsigned /*from*/, Decoder& in) {
        const auto [owner, ghost] = in.read<std::array<Address, 2>>();
        if (owner.vertex >= graph.blocks.at(owner.block).boundary)
          throw RunError{"ranks disagree on which vertices are on a boundary"};
        copies[owner.block].push_back({owner.vertex, ghost});
      });
  for (const BlockIndex index : held_) {
    Buffer<Copy> found = std::move(copies[index]);
    std::ranges::stable_sort(found, {}, [](const Copy& copy) { return copy.at.block; });
    Block& block = graph.blocks[index];
    auto lists = group<Address>(block.boundary, found.size(), [&](std::size_t i, auto&& emit) {
      emit(found[i].of, found[i].at);
    });
    block.copy_offsets = std::move(lists.offsets);
    block.copies = std::move(lists.items);
  }
}

void Shard::provide(BlockGraph& whole, const Needs& needs) {
  // Laying out arcs is the peak of a rank's memory, so the index of all vertices is dropped for it.
  whole.positions = {};
  blockgraph::provide(near_, needs);
  std::vector<std::pair<BlockIndex, std::size_t>> arcs;
  for (const BlockIndex index : held_) {
    Block& block = whole.blocks[index];
    Block& near = near_.blocks[index];
    std::tie(near.ids, near.owners, near.copy_offsets, near.copies) =
        std::tie(block.ids, block.owners, block.copy_offsets, block.copies);
    block = std::move(near);
    arcs.emplace_back(index, block.out.targets.size());
  }
  near_ = {};
  learn_positions(whole, [&](BlockIndex block, Vertex v) { return whole.blocks[block].ids[v]; });
  for (const auto& of_rank : ranks_.gather(arcs)) {
    for (const auto& [index, count] : of_rank) {
      if (!ranks_.holds(index)) whole.blocks.at(index).out.targets = placeholder<Vertex>(count);
    }
  }
}

void provide_held(BlockGraph& whole, const Needs& needs, const Ranks& ranks) {
  Needs of_all = needs;
  of_all.in_edges |= std::exchange(of_all.simple, false);
  provide(whole, of_all);
  if (!needs.simple) return;
  BlockGraph held = whole;
  std::erase_if(held.blocks, [&](const Block& block) { return !ranks.holds(block.index); });
  if (!held.blocks.empty()) provide(held, needs);
  for (Block& block : held.blocks) whole.blocks[block.index] = std::move(block);
}

}  // namespace blockgraph
