#include "blockgraph/engine/pager.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include "blockgraph/support/error.hpp"
#include "blockgraph/support/memory.hpp"
#include "blockgraph/support/ranks.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

constexpr double looks_per_limit = 64;

/// Half of what Linux allows a process by default.
constexpr std::size_t most_mappings = 32768;

/// With each page that a step touches, the system maps its neighbours.
constexpr double spread = 4;

/// Those that a program with these needs reads.
template <class Visit>
void each_array(const Block& block, const Needs& needs, const Visit& visit) {
  const auto visit_all = [&](const auto&... arrays) { (visit(arrays), ...); };
  visit_all(block.ids, block.owners, block.copy_offsets, block.copies);
  for (const Adjacency* arcs : {&block.out, &block.in}) {
    if (arcs == &block.in && !needs.in_edges) break;
    visit_all(arcs->offsets, arcs->targets, arcs->slots, arcs->leads);
    if (!needs.weights) continue;
    std::visit(visit, arcs->weights);
    std::visit(visit, arcs->slot_weights);
  }
}

}  // namespace

// A fault maps up to 2 MB round its page, but never past the edge of a mapping. A flag that is of
// no other consequence gives each array such an edge.
void map_narrowly(const BlockGraph& graph, const Needs& needs, const Ranks& ranks) {
  const auto page = static_cast<std::uintptr_t>(getpagesize());
  std::size_t mappings = 0;
  for (const Block& block : graph.blocks) {
    if (!ranks.holds(block.index)) continue;
    each_array(block, needs, [&](const auto& array) {
      if (array.size_bytes() < page || mappings > most_mappings) return;
      mappings += 2;
      const auto* first = reinterpret_cast<const char*>(array.data());
      const std::size_t lead = reinterpret_cast<std::uintptr_t>(first) % page;
      madvise(const_cast<char*>(first - lead), lead + array.size_bytes(), MADV_DONTDUMP);
    });
  }
}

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
  std::uint64_t bytes = 0;
  each_array(block, needs_, [&](const auto& array) { bytes += array.size_bytes(); });
  return bytes;
}

void Pager::admit(const Block& block) {
  admitted_ += bytes_of(block);
  if (static_cast<double>(admitted_) < limit_ / looks_per_limit) return;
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
