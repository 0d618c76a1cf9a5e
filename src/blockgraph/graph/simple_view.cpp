#include "blockgraph/graph/simple_view.hpp"

#include <boost/sort/pdqsort/pdqsort.hpp>

#include "blockgraph/graph/slots.hpp"
#include "blockgraph/support/lanes.hpp"

namespace blockgraph {
namespace {

/// Appends the arcs in the slots of `v`, sorted with no branch: a target's place is the number of
/// lesser ones. Returns false, and appends nothing, if they spill or repeat.
template <std::uint32_t Width>
bool append_slots(const Adjacency& arcs, Vertex v, Buffer<Vertex>& targets) {
  Lanes<std::uint16_t, Width> row;
  load_lanes(arcs.slots.subspan(std::size_t{v} * Width), row);
  const std::uint32_t degree = arcs.offsets[v + 1] - arcs.offsets[v];
  if (row[0] == v || degree == 0) return false;
  row |= row == static_cast<std::uint16_t>(v);  // Spare slots go last.
  Lanes<std::uint16_t, Width> places{};
  for (std::uint32_t i = 0; i < Width; ++i) places -= row > row[i];
  const std::size_t start = targets.size();
  Vertex* const sorted = targets.extend(Width);
  std::uint32_t filled = 0;
  for (std::uint32_t i = 0; i < Width; ++i) {
    sorted[places[i]] = row[i];
    filled |= 1U << places[i];
  }
  const bool are_distinct = static_cast<std::uint32_t>(std::countr_one(filled)) >= degree &&
                            sorted[degree - 1] != UINT16_MAX;
  targets.resize(start + (are_distinct ? degree : 0));
  return are_distinct;
}

}  // namespace

void add_simple_view(Block& block, bool directed, const Arena& arena) {
  Buffer<Vertex> targets;
  Buffer<std::uint8_t> ways;
  targets.reserve(block.out.targets.size() + block.in.targets.size() + block.out.width);
  Buffer<std::uint64_t> found;  // Twice the neighbour, plus one for an in-edge.
  const auto append_arcs = [&](Vertex v) {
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
  };
  const std::uint32_t width = directed ? 0 : block.out.width;
  auto offsets = arena.make<std::uint32_t>(block.size() + std::size_t{1}, [&](auto into) {
    for (Vertex v = 0; v < block.owned; ++v) {
      into[v] = static_cast<std::uint32_t>(targets.size());
      if (!(width == 4 && append_slots<4>(block.out, v, targets)) &&
          !(width == 8 && append_slots<8>(block.out, v, targets)))
        append_arcs(v);
    }
    std::ranges::fill(into.subspan(block.owned), targets.size());
  });
  const auto packed = [&]<class T>(const Buffer<T>& items) {
    return arena.make<T>(items.size(), [&](auto into) { std::ranges::copy(items, into.begin()); });
  };
  block.simple = {.offsets = std::move(offsets), .targets = packed(targets)};
  add_slots(block, block.simple, arena);
  block.simple_ways = packed(ways);
}

}  // namespace blockgraph
