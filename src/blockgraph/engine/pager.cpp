#include "blockgraph/engine/pager.hpp"

#include <atomic>

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include "blockgraph/graph/fingerprint.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/memory.hpp"
#include "blockgraph/support/parallel.hpp"
#include "blockgraph/support/ranks.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

constexpr double looks_per_limit = 64;

/// Half of what Linux allows a process by default.
constexpr std::size_t most_mappings = 32768;

/// With each page that a step touches, the system maps its neighbours.
constexpr double spread = 4;

/// Checking fewer takes less time than starting a thread.
constexpr std::size_t few_arcs = 1 << 16;

/// Those that a program with these needs may read, in the order of the file.
template <class Visit>
void each_array(const Block& block, const Needs& needs, const Visit& visit) {
  const auto visit_all = [&](const auto&... arrays) { (visit(arrays), ...); };
  visit_all(block.ids, block.owners, block.copy_offsets, block.copies);
  for (const Adjacency* arcs : {&block.out, &block.in}) {
    if (arcs == &block.in && !needs.in_edges && !needs.pulls) break;
    visit_all(arcs->offsets, arcs->targets, arcs->slots);
    if (needs.weights) {
      std::visit(visit, arcs->weights);
      std::visit(visit, arcs->slot_weights);
    }
    visit(arcs->leads);
  }
}

void advise_on(const char* first, const char* last, int advice) {
  const std::size_t lead = reinterpret_cast<std::uintptr_t>(first) % getpagesize();
  if (first < last)
    madvise(const_cast<char*>(first - lead), static_cast<std::size_t>(last - first) + lead, advice);
}

// A fault maps up to 2 MB round its page, but never past the edge of a mapping. So the inner pages
// of each large array, and of each gap between arrays, get a flag that is of no other consequence.
void part_mappings(const BlockGraph& graph, const Needs& needs, const Ranks& ranks) {
  constexpr std::ptrdiff_t least_stretch = 32768;
  const auto page = static_cast<std::uintptr_t>(getpagesize());
  const auto page_of = [&](const char* at) {
    return at - reinterpret_cast<std::uintptr_t>(at) % page;
  };
  const char* last_edge = nullptr;
  std::size_t mappings = 0;
  const auto add_edge = [&](const char* edge) {
    const char* first = std::exchange(last_edge, edge);
    if (first == nullptr || edge - first < least_stretch || mappings > most_mappings) return;
    mappings += 2;
    advise_on(page_of(first + page), page_of(edge), MADV_DONTDUMP);
  };
  for (const Block& block : graph.blocks) {
    if (!ranks.holds(block.index)) continue;
    each_array(block, needs, [&]<class T>(const Array<T>& array) {
      const auto bytes = bytes_of<T>(array);
      if (!graph.integrity->recorded_checksum(bytes)) return;
      add_edge(bytes.data());
      add_edge(bytes.data() + bytes.size());
    });
  }
}

}  // namespace

Pager::Pager(const BlockGraph& graph, const Needs& needs, const Ranks& ranks, double limit,
             unsigned threads)
    : graph_{graph}, needs_{needs}, limit_{limit} {
  if (is_limited()) find_headroom(threads);
  release();
  part_mappings(graph, needs, ranks);
  // A check maps other ranks' blocks along with its own, so a rank gives pages back more often.
  const std::size_t between_releases = graph.blocks.size() / ranks.size / 32 + 1;
  std::atomic<std::size_t> checked = 0;
  const auto check = [&](std::size_t index, unsigned /*thread*/) {
    const Block& block = graph.blocks[index];
    if (!ranks.holds(block.index)) return;
    admit(block);
    graph.integrity->check_block(block.index, needs);
    if (ranks.size > 1 && ++checked % between_releases == 0) release();
  };
  if (is_limited() || graph.graph.edge_count() < few_arcs) {
    for (std::size_t index = 0; index < graph.blocks.size(); ++index) check(index, 0);
  } else {
    parallel_for(graph.blocks.size(), check);
  }
  release();
}

void Pager::preload(const Block& block) const {
  if (is_limited()) return;
  const auto map = []<class T>(const Array<T>& array) {
    const auto bytes = blockgraph::bytes_of<T>(array);
    advise_on(bytes.data(), bytes.data() + bytes.size(), MADV_POPULATE_READ);
  };
  const Adjacency& arcs = needs_.in_edges && block.in.built() ? block.in : block.out;
  if (needs_.sums && !arcs.tiles.arcs.empty()) return map(arcs.tiles.arcs);
  map(arcs.slots);
  if (needs_.weights) std::visit(map, arcs.slot_weights);
  if (arcs.width != 0) return;
  map(arcs.targets);
  if (needs_.weights) std::visit(map, arcs.weights);
}

void Pager::find_headroom(unsigned threads) {
  std::uint64_t largest = 0;
  for (const Block& block : graph_.blocks) largest = std::max(largest, bytes_of(block));
  const auto at_once =
      static_cast<double>(largest * std::min<std::size_t>(threads, graph_.blocks.size()));
  headroom_ = at_once + spread * limit_ / looks_per_limit;
  if (headroom_ < limit_) return;
  throw UsageError{fmt::format(
      "the blocks of {} take up to {} each, which is too much for {} within {}. Prepare the store "
      "with more --blocks, or raise --memory-limit.",
      graph_.graph.origin.name, byte_size(static_cast<double>(largest)), counted(threads, "worker"),
      byte_size(limit_))};
}

std::uint64_t Pager::bytes_of(const Block& block) const {
  std::uint64_t bytes = 0;
  each_array(block, needs_, [&](const auto& array) { bytes += array.size_bytes(); });
  return bytes +
         (needs_.sums ? block.out.tiles.arcs.size_bytes() + block.in.tiles.arcs.size_bytes() : 0);
}

void Pager::keep_limit(const Block& block) {
  admitted_ += bytes_of(block);
  if (static_cast<double>(admitted_) < limit_ / looks_per_limit) return;
  admitted_ = 0;
  if (static_cast<double>(resident_memory()) + headroom_ <= limit_) return;
  release();
  if (const auto own = static_cast<double>(resident_memory()); own > limit_) {
    throw RunError{fmt::format(
        "the run needs over {} for its values and messages, which cannot be paged, but its limit "
        "is {}. Raise --memory-limit, or spread the job over hosts.",
        byte_size(own), byte_size(limit_))};
  }
}

}  // namespace blockgraph
