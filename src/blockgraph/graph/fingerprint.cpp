#include "blockgraph/graph/fingerprint.hpp"

#include <xxhash.h>
#ifdef BLOCKGRAPH_XXH_DISPATCH
#include <immintrin.h>
#include <xxh_x86dispatch.h>  // Picks vector instructions at run time.
#endif

#include "blockgraph/support/error.hpp"

namespace blockgraph {

#ifdef BLOCKGRAPH_XXH_DISPATCH
// xxHash 0.8.1 returns with the upper halves of the vector registers in use. Until they are
// cleared, every SSE instruction of this thread, and of any that it starts, waits for its
// register's last value: PageRank then takes over twice as long.
[[gnu::target("avx")]] static void clear_upper_halves() { _mm256_zeroupper(); }
#endif

static void leave_hashing() {
#ifdef BLOCKGRAPH_XXH_DISPATCH
  if (__builtin_cpu_supports("avx")) clear_upper_halves();
#endif
}

std::uint64_t checksum(std::span<const char> bytes) {
  const std::uint64_t sum = XXH3_64bits(bytes.data(), bytes.size());
  leave_hashing();
  return sum;
}

std::uint64_t checksum(std::span<const char> bytes,
                       const std::function<void(std::span<const char>)>& on_slice) {
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state{XXH3_createState(),
                                                                       XXH3_freeState};
  if (XXH3_64bits_reset(state.get()) != XXH_OK) throw std::bad_alloc{};
  while (!bytes.empty()) {
    const auto slice = bytes.first(std::min(bytes.size(), slice_bytes));
    XXH3_64bits_update(state.get(), slice.data(), slice.size());
    leave_hashing();
    on_slice(slice);
    bytes = bytes.subspan(slice.size());
  }
  return XXH3_64bits_digest(state.get());
}

std::uint64_t fingerprint(const BlockGraph& graph) {
  const Graph& table = graph.graph;
  if (table.forgotten_edges > 0)
    throw RunError{"a graph has no fingerprint once its table of edges is freed"};
  const Names& ids = table.ids;
  std::vector<std::uint64_t> parts{ids.count,        ids.first,        table.edge_count(),
                                   table.directed(), graph.vertex_cut, table.weights.index()};
  const auto add = [&]<class T>(const Array<T>& items) {
    const auto bytes = bytes_of<T>(items);
    const auto recorded =
        graph.integrity ? graph.integrity->recorded_checksum(bytes) : std::nullopt;
    parts.push_back(recorded ? *recorded : checksum(bytes));
  };
  std::apply([&](const auto&... arrays) { (add(arrays), ...); },
             std::tie(ids.numbers, ids.offsets, ids.bytes, table.sources, table.targets,
                      graph.starts, graph.positions, graph.block_of_edge));
  std::visit(add, table.weights);
  return checksum(bytes_of<std::uint64_t>(parts));
}

}  // namespace blockgraph
