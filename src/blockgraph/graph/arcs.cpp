// Lays out the arcs of every block: `provide` of block_graph.hpp.
#include <fmt/core.h>

#include "blockgraph/graph/block_graph.hpp"
#include "blockgraph/graph/grouping.hpp"
#include "blockgraph/graph/hubs.hpp"
#include "blockgraph/graph/simple_view.hpp"
#include "blockgraph/graph/slots.hpp"
#include "blockgraph/graph/tiles.hpp"
#include "blockgraph/support/arena.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/progress.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

/// The ends of each edge, and a position for each end such that a block's positions are one run.
struct Ends {
  Array<Id> sources;
  Array<Id> targets;
  Array<std::uint32_t> positions;
  Array<std::uint32_t> starts;
};

/// Under a vertex cut an end is the copy of the vertex in the edge's block.
Ends copies_as_ends(const BlockGraph& cut) {
  const Graph& graph = cut.table();
  Buffer<std::uint32_t> starts{1, 0};
  for (const Block& block : cut.blocks) starts.push_back(starts.back() + block.size());
  const auto rows = group<std::uint32_t>(
      cut.blocks.size(), graph.edge_count(), [&](std::size_t row, auto&& emit) {
        emit(cut.block_of_edge[row], static_cast<std::uint32_t>(row));
      });
  Buffer<Id> sources{graph.edge_count()};
  Buffer<Id> targets{graph.edge_count()};
  std::vector<Buffer<Vertex>> local_indexes(available_cores());
  parallel_for(cut.blocks.size(), [&](std::size_t b, unsigned thread) {
    const Block& block = cut.blocks[b];
    if (cut.integrity) cut.integrity->check_block(block.index, {});
    if (block.size() == 0 && !rows[b].empty())
      throw InputError{graph.origin.name + " has edges in a block without vertices. Rebuild it."};
    auto& local = local_indexes[thread];
    local.resize(graph.vertex_count());
    for (Vertex v = 0; v < block.size(); ++v) local[rank(block.ids[v])] = v;
    const auto copy_of = [&](Id id) {
      return id_at(starts[b] + std::min(local[rank(id)], block.size() - 1));
    };
    for (const std::uint32_t row : rows[b]) {
      sources[row] = copy_of(graph.sources[row]);
      targets[row] = copy_of(graph.targets[row]);
    }
  });
  Buffer<std::uint32_t> positions{starts.back()};
  std::ranges::iota(positions, 0);
  return {std::move(sources), std::move(targets), std::move(positions), std::move(starts)};
}

void add_whole_degrees(BlockGraph& cut, Adjacency Block::* side, const Arena& arena) {
  const auto degree = [&](Address at) {
    const auto& offsets = (cut.blocks[at.block].*side).offsets;
    return offsets[at.vertex + 1] - offsets[at.vertex];
  };
  parallel_for(cut.blocks.size(), [&](std::size_t b, unsigned /*thread*/) {
    Block& block = cut.blocks[b];
    (block.*side).whole_degrees = arena.make<std::uint32_t>(block.owned, [&](auto degrees) {
      for (Vertex v = 0; v < block.owned; ++v) {
        degrees[v] = degree(block.address(v));
        for (const Address copy : block.copies_of(v)) degrees[v] += degree(copy);
      }
    });
  });
}

/// Sorts the table's edges by the position of their start, which makes each block's arcs one slice.
template <class Weight>
void lay_out(BlockGraph& cut, Adjacency Block::* side, const Array<Weight>& weights,
             const Needs& needs) {
  const Graph& graph = cut.table();
  const bool both_ways = !graph.directed();
  const Ends ends = cut.vertex_cut ? copies_as_ends(cut)
                                   : Ends{graph.sources, graph.targets, cut.positions, cut.starts};
  const Id* from = (side == &Block::out ? ends.sources : ends.targets).data();
  const Id* to = (side == &Block::out ? ends.targets : ends.sources).data();
  const std::uint32_t* position = ends.positions.data();

  Buffer<Vertex> targets;
  Buffer<Weight> arc_weights;
  Buffer<std::uint32_t> rows;
  const auto offsets = group_into(
      ends.positions.size(), graph.edge_count(),
      [=](std::size_t row, auto&& emit) {
        const std::uint32_t u = position[rank(from[row])];
        const std::uint32_t v = position[rank(to[row])];
        emit(u, v, row);
        if (both_ways && u != v) emit(v, u, row);
      },
      [&](std::size_t arcs) {
        targets.resize(arcs);
        arc_weights.resize(needs.weights ? arcs : 0);
        rows.resize(needs.rows ? arcs : 0);
      },
      [&](std::uint32_t arc, std::uint32_t target, std::size_t row) {
        targets[arc] = target;
        if (needs.weights) arc_weights[arc] = weights[row];
        if (needs.rows) rows[arc] = static_cast<std::uint32_t>(row);
      });

  Vertex* const writable_targets = targets.data();
  const Array<Vertex> all_targets{std::move(targets)};
  const Array<Weight> all_weights{std::move(arc_weights)};
  const Array<std::uint32_t> all_rows{std::move(rows)};
  const Arena arena;
  std::vector<Buffer<Vertex>> local_indexes(available_cores());
  parallel_for(cut.blocks.size(), [&](std::size_t b, unsigned thread) {
    Block& block = cut.blocks[b];
    if (cut.integrity) cut.integrity->check_block(block.index, {});
    const std::uint32_t start = ends.starts[b];
    const std::uint32_t first = offsets[start];
    const std::uint32_t count = offsets[start + block.with_arcs()] - first;

    auto& local = local_indexes[thread];
    local.resize(ends.positions.size());
    Buffer<std::uint8_t> classes{cut.small_world ? block.size() : 0};
    for (Vertex v = 0; v < block.size(); ++v) {
      const Address at = cut.vertex_cut ? Address{block.index, v} : block.address(v);
      const std::uint32_t place = ends.starts[at.block] + at.vertex;
      local[place] = v;
      if (cut.small_world) classes[v] = degree_class(offsets[place + 1] - offsets[place]);
    }
    for (Vertex& target : std::span{writable_targets + first, count}) {
      // The bound matters only for a forged store, whose table and ghosts may disagree.
      target = std::min(local[target], block.size() - 1);
    }

    Adjacency arcs{.targets = all_targets.slice(first, count), .weights = Array<Weight>{}};
    arcs.offsets = arena.make<std::uint32_t>(block.size() + std::size_t{1}, [&](auto into) {
      for (Vertex v = 0; v < block.with_arcs(); ++v) into[v] = offsets[start + v] - first;
      std::fill(into.begin() + block.with_arcs(), into.end(), count);
    });
    if (needs.weights) arcs.weights = all_weights.slice(first, count);
    if (needs.rows) arcs.rows = all_rows.slice(first, count);
    add_slots(block, arcs, arena);
    if (cut.small_world)
      arcs.leads =
          arena.make<Vertex>(block.owned, [&](auto all) { find_leads(arcs, classes, all); });
    block.*side = std::move(arcs);
    ++progress().done;
  });
  if (cut.vertex_cut) add_whole_degrees(cut, side, arena);
}

void provide_side(BlockGraph& cut, Adjacency Block::* side, Needs needs) {
  bool lacking = false;
  bool has_weights = false;
  for (const Block& block : cut.blocks) {
    const Adjacency& arcs = block.*side;
    const std::size_t weights = weight_count(arcs.weights);
    lacking |= !arcs.built() || (needs.weights && weights != arcs.targets.size()) ||
               (needs.rows && arcs.rows.size() != arcs.targets.size());
    has_weights |= weights > 0;
  }
  if (!lacking) return;
  needs.weights |= has_weights;
  const ProgressPhase phase{"building blocks", cut.blocks.size()};
  std::visit([&](const auto& weights) { lay_out(cut, side, weights, needs); }, cut.graph.weights);
}

void provide_tiles(BlockGraph& cut, Adjacency Block::* side) {
  parallel_for(cut.blocks.size(), [&](std::size_t b, unsigned /*thread*/) {
    Block& block = cut.blocks[b];
    Adjacency& arcs = block.*side;
    if (!arcs.tiles.starts.empty() || !wants_tiles(block, arcs)) return;
    if (cut.integrity) cut.integrity->check_block(block.index, {.in_edges = true});
    arcs.tiles = make_tiles(block, arcs);
  });
}

}  // namespace

void check_runs_on_vertex_cut(const std::string& program, const Needs& needs,
                              const std::string& method) {
  if (needs.vertex_cut && !needs.simple) return;
  throw UsageError{fmt::format(
      "{} cannot run on a vertex cut, which {} makes, because it needs all of a vertex's edges in "
      "one block. Choose another partitioner, such as --partitioner metis.",
      program, printable(method))};
}

void provide_for_store(BlockGraph& graph) {
  provide(graph,
          {.weights = graph.graph.weighted(), .in_edges = true, .vertex_cut = true, .sums = true});
}

void provide(BlockGraph& graph, const Needs& needs) {
  if (graph.vertex_cut) check_runs_on_vertex_cut("this program", needs, graph.method);
  const bool directed = graph.graph.directed();
  provide_side(graph, &Block::out, needs);
  if (directed && (needs.in_edges || needs.simple || (needs.pulls && graph.small_world)))
    provide_side(graph, &Block::in, needs);
  if (needs.sums && needs.in_edges && graph.small_world)
    provide_tiles(graph, directed ? &Block::in : &Block::out);
  if (!needs.simple || graph.blocks[0].simple.built()) return;
  const Arena arena;
  parallel_for(graph.blocks.size(), [&](std::size_t b, unsigned /*thread*/) {
    if (graph.integrity) graph.integrity->check_block(graph.blocks[b].index, needs);
    add_simple_view(graph.blocks[b], directed, arena);
  });
}

}  // namespace blockgraph
