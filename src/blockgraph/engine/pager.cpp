#include "blockgraph/engine/pager.hpp"

#include <fmt/core.h>

#include "blockgraph/support/error.hpp"
#include "blockgraph/support/memory.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

constexpr double looks_per_limit = 64;

/// With each page that a step touches, the system maps its neighbours.
constexpr double spread = 8;

}  // namespace

Pager::Pager(const BlockGraph& graph, const Needs& needs, double limit, unsigned threads)
    : graph_{graph}, needs_{needs}, limit_{limit} {
  std::uint64_t largest = 0;
  for (const Block& block : graph.blocks) largest = std::max(largest, bytes_of(block));
  const auto at_once =
      static_cast<double>(largest * std::min<std::size_t>(threads, graph.blocks.size()));
  headroom_ = at_once + spread * limit / looks_per_limit;
  if (headroom_ < limit) return;
  throw UsageError{fmt::format(
      "the blocks of {} take up to {} each, which is too much for {} within {}. Prepare the store "
      "with more --blocks, or raise --memory-limit.",
      graph.graph.origin.name, byte_size(static_cast<double>(largest)), counted(threads, "worker"),
      byte_size(limit))};
}

std::uint64_t Pager::bytes_of(const Block& block) const {
  std::uint64_t bytes =
      block.ids.size_bytes() + block.owners.size_bytes() + block.copies.size_bytes();
  const auto add = [&](const Adjacency& arcs) {
    bytes += arcs.offsets.size_bytes() + arcs.targets.size_bytes() + arcs.slots.size_bytes();
    if (!needs_.weights) return;
    for (const Weights* weights : {&arcs.weights, &arcs.slot_weights})
      bytes += std::visit([](const auto& all) { return all.size_bytes(); }, *weights);
  };
  add(block.out);
  if (needs_.in_edges) add(block.in);
  return bytes;
}

void Pager::admit(const Block& block) {
  if (static_cast<double>(admitted_ += bytes_of(block)) < limit_ / looks_per_limit) return;
  admitted_ = 0;
  if (static_cast<double>(resident_memory()) + headroom_ <= limit_) return;
  graph_.integrity->release_pages();
  if (const auto own = static_cast<double>(resident_memory()); own > limit_) {
    throw RunError{fmt::format(
        "the run needs over {} for its values and messages, which cannot be paged, but its limit "
        "is {}. Raise --memory-limit, or spread the job over hosts.",
        byte_size(own), byte_size(limit_))};
  }
}

}  // namespace blockgraph
