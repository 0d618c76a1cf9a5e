#include "blocks/queries/min_plus.hpp"

#if defined(__x86_64__) && !defined(__clang__)
#define BLOCKGRAPH_WIDE [[gnu::target_clones("avx2", "default"), gnu::flatten]]
#else
#define BLOCKGRAPH_WIDE
#endif

namespace blockgraph {

BLOCKGRAPH_WIDE std::uint32_t least_through(std::span<const std::uint32_t> left,
                                            const std::uint32_t* matrix,
                                            std::span<const std::uint32_t> right,
                                            std::uint32_t ceiling) {
  return least_through<std::uint32_t>(left, matrix, right, ceiling);
}

BLOCKGRAPH_WIDE std::uint32_t greatest_excess(std::span<const std::uint32_t> a,
                                              const std::uint32_t* b) {
  return greatest_excess<std::uint32_t>(a, b);
}

}  // namespace blockgraph
