#include "blocks/queries/min_plus.hpp"

#include "blockgraph/support/wide_vectors.hpp"

namespace blockgraph {

WITH_WIDE_VECTORS std::uint32_t least_through(std::span<const std::uint32_t> left,
                                              const std::uint32_t* matrix,
                                              std::span<const std::uint32_t> right,
                                              std::uint32_t ceiling) {
  return least_through<std::uint32_t>(left, matrix, right, ceiling);
}

WITH_WIDE_VECTORS std::uint32_t greatest_excess(std::span<const std::uint32_t> a,
                                                const std::uint32_t* b) {
  return greatest_excess<std::uint32_t>(a, b);
}

}  // namespace blockgraph
