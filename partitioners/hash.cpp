// Pregel's placement: a hash of each vertex's name. It is balanced, and cuts nearly every edge.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "blockgraph/support/parallel.hpp"
#include "partitioners/partitioner.hpp"

namespace blockgraph {

Assignment hash_partition(const PartitionRequest& request) {
  const Names& ids = request.graph.ids;
  Assignment result{block_count(request, false), Buffer<BlockIndex>{ids.count}};
  parallel_each(ids.count, [&](std::size_t i) {
    Names::Digits digits;
    const std::string_view name = ids.view(static_cast<std::uint32_t>(i), digits);
    const std::uint64_t hash = XXH3_64bits_withSeed(name.data(), name.size(), request.seed);
    result.block_of[i] = static_cast<BlockIndex>(((hash >> 32) * result.blocks) >> 32);
  });
  return result;
}

}  // namespace blockgraph
