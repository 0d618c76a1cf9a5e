// Lays out the arcs of every block: `provide` of block_graph.hpp.
#include <boost/sort/pdqsort/pdqsort.hpp>

#include "blockgraph/graph/block_graph.hpp"
#include "blockgraph/graph/grouping.hpp"
#include "blockgraph/support/arena.hpp"
#include "blockgraph/support/progress.hpp"

namespace blockgraph {
namespace {

/// The narrowest slots that hold nearly every vertex's arcs, or zero.
std::uint32_t slot_width(const Block& block, const Adjacency& arcs) {
  if (block.size() > UINT16_MAX || block.owned == 0) return 0;
  for (const std::uint32_t width : {4U, 8U}) {
    Vertex spills = 0;
    for (Vertex v = 0; v < block.owned; ++v) {
      spills += arcs.offsets[v + 1] - arcs.offsets[v] > width ? 1 : 0;
    }
    if (spills <= block.owned / 8) return width;
  }
  return 0;
}

/// `items`, given by arc, laid out in slots. `spare(v)` fills the slots that `v` does not use.
template <class Slot, class Item, class Spare>
Array<Slot> in_slots(const Block& block, const Adjacency& arcs, std::span<const Item> items,
                     const Spare& spare, const Arena& arena) {
  const std::uint32_t width = arcs.width;
  return arena.make<Slot>(std::size_t{block.owned} * width, [&](std::span<Slot> slots) {
    const std::size_t last_arc = std::max<std::size_t>(items.size(), 1) - 1;
    for (Vertex v = 0; v < block.owned; ++v) {
      const std::size_t first = arcs.offsets[v];
      const std::size_t degree = arcs.offsets[v + 1] - first;
      Slot* row = &slots[std::size_t{v} * width];
      bool spills = degree > width || degree == 0;
      if (!spills) {
        for (std::size_t i = 0; i < width; ++i) {
          const std::size_t arc = std::min(first + i, last_arc);
          const std::array<Slot, 2> choice{spare(v), static_cast<Slot>(items[arc])};
          row[i] = choice[i < degree ? 1 : 0];
          spills |= (i < degree) & (arcs.targets[arc] == v);
        }
      }
      if (spills) std::fill_n(row, width, spare(v));
    }
  });
}

void add_slots(const Block& block, Adjacency& arcs, const Arena& arena) {
  arcs.width = slot_width(block, arcs);
  if (arcs.width == 0) return;
  const auto itself = [](Vertex v) { return static_cast<std::uint16_t>(v); };
  arcs.slots = in_slots<std::uint16_t, Vertex>(block, arcs, arcs.targets, itself, arena);
  arcs.slot_weights = std::visit(
      [&]<class T>(const Array<T>& weights) -> Weights {
        if (weights.size() != arcs.targets.size()) return weights;
        return in_slots<T, T>(
            block, arcs, weights, [](Vertex) { return T{0}; }, arena);
      },
      arcs.weights);
}

/// Sorts the table's edges by the position of their start, which makes each block's arcs one slice.
template <class Weight>
void lay_out(BlockGraph& cut, Adjacency Block::*side, const Array<Weight>& weights,
             const Needs& needs) {
  const Graph& graph = cut.table();
  const bool both_ways = !graph.directed();
  const Id* from = (side == &Block::out ? graph.sources : graph.targets).data();
  const Id* to = (side == &Block::out ? graph.targets : graph.sources).data();
  const std::uint32_t* position = cut.positions.data();

  Buffer<Vertex> targets;
  Buffer<Weight> arc_weights;
  Buffer<std::uint32_t> rows;
  const auto offsets = group_into(
      graph.vertex_count(), graph.edge_count(),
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
    const std::uint32_t start = cut.starts[b];
    const std::uint32_t first = offsets[start];
    const std::uint32_t count = offsets[start + block.owned] - first;

    auto& local = local_indexes[thread];
    local.resize(graph.vertex_count());
    for (Vertex v = 0; v < block.size(); ++v) {
      const Address owner = block.address(v);
      local[cut.starts[owner.block] + owner.vertex] = v;
    }
    for (Vertex& target : std::span{writable_targets + first, count}) {
      // The bound matters only for a forged store, whose table and ghosts may disagree.
      target = std::min(local[target], block.size() - 1);
    }

    Adjacency arcs{.targets = all_targets.slice(first, count), .weights = Array<Weight>{}};
    arcs.offsets = arena.make<std::uint32_t>(block.size() + std::size_t{1}, [&](auto into) {
      for (Vertex v = 0; v < block.owned; ++v) into[v] = offsets[start + v] - first;
      std::fill(into.begin() + block.owned, into.end(), count);
    });
    if (needs.weights) arcs.weights = all_weights.slice(first, count);
    if (needs.rows) arcs.rows = all_rows.slice(first, count);
    add_slots(block, arcs, arena);
    block.*side = std::move(arcs);
    ++progress().done;
  });
}

void provide_side(BlockGraph& cut, Adjacency Block::*side, Needs needs) {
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

void add_simple_view(Block& block, bool directed, const Arena& arena) {
  Buffer<std::uint32_t> offsets{1, 0};
  Buffer<Vertex> targets;
  Buffer<std::uint8_t> ways;
  targets.reserve(block.out.targets.size() + block.in.targets.size());
  Buffer<std::uint64_t> found;  // Twice the neighbour, plus one for an in-edge.
  for (Vertex v = 0; v < block.owned; ++v) {
    found.clear();
    const auto collect = [&](const Adjacency& arcs, std::uint64_t way) {
      for (std::uint32_t arc = arcs.offsets[v]; arc < arcs.offsets[v + 1]; ++arc) {
        if (arcs.targets[arc] != v) found.push_back(2 * std::uint64_t{arcs.targets[arc]} + way);
      }
    };
    collect(block.out, 0);
    if (directed) collect(block.in, 1);
    boost::sort::pdqsort_branchless(found.begin(), found.end());
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (i == 0 || found[i] / 2 != found[i - 1] / 2) {
        targets.push_back(static_cast<Vertex>(found[i] / 2));
        if (directed) ways.push_back(1);
      } else if (found[i] != found[i - 1]) {
        ways.back() = 2;
      }
    }
    offsets.push_back(static_cast<std::uint32_t>(targets.size()));
  }
  offsets.resize(block.size() + std::size_t{1}, offsets.back());
  const auto packed = [&]<class T>(const Buffer<T>& items) {
    return arena.make<T>(items.size(), [&](auto into) { std::ranges::copy(items, into.begin()); });
  };
  block.simple = {.offsets = packed(offsets), .targets = packed(targets)};
  block.simple_ways = packed(ways);
}

}  // namespace

void provide(BlockGraph& graph, const Needs& needs) {
  const bool directed = graph.graph.directed();
  provide_side(graph, &Block::out, needs);
  if (directed && (needs.in_edges || needs.simple)) provide_side(graph, &Block::in, needs);
  if (!needs.simple || graph.blocks[0].simple.built()) return;
  const Arena arena;
  parallel_for(graph.blocks.size(), [&](std::size_t b, unsigned /*thread*/) {
    if (graph.integrity) graph.integrity->check_block(static_cast<BlockIndex>(b), needs);
    add_simple_view(graph.blocks[b], directed, arena);
  });
}

}  // namespace blockgraph
