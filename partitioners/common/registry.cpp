#include "blockgraph/support/registry.hpp"

#include <fmt/core.h>

#include "blockgraph/partitioner.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

Registry<Partitioner>& partitioner_registry() {
  static Registry<Partitioner> instance;
  return instance;
}

/// What is wrong with the blocks given to `count` things, or nothing.
std::string flaw_in(std::span<const BlockIndex> given, std::size_t count, BlockIndex blocks,
                    std::string_view things) {
  if (given.size() != count)
    return fmt::format("placed {} {}, but the graph has {}", given.size(), things, count);
  const BlockIndex last = given.empty() ? 0 : std::ranges::max(given);
  if (last < blocks) return {};
  return fmt::format("put {} in block {}, but its blocks are 0 to {}", things, last, blocks - 1);
}

std::string flaw_in(const Assignment& assignment, const PartitionRequest& request,
                    bool vertex_cut) {
  const BlockIndex blocks = assignment.blocks;
  if (request.blocks != 0 && blocks != request.blocks)
    return fmt::format("made {}, where {} were asked for", counted(blocks, "block"),
                       request.blocks);
  if (blocks == 0 || blocks > most_blocks)
    return fmt::format("made {} blocks, but there must be from 1 to {}", blocks, most_blocks);
  if (assignment.block_of_edge.has_value() != vertex_cut)
    return "must fill `block_of_edge` if it is registered with `vertex_cut`, and only then";
  const Graph& graph = request.graph;
  std::string flaw = flaw_in(assignment.block_of, graph.vertex_count(), blocks, "vertices");
  if (!flaw.empty() || !vertex_cut) return flaw;
  return flaw_in(*assignment.block_of_edge, graph.edge_count(), blocks, "edges");
}

}  // namespace

Registration register_partitioner(Partitioner partitioner) {
  const std::string name = partitioner.name;
  partitioner_registry().put(name, std::move(partitioner));
  return {};
}

std::vector<Partitioner> registered_partitioners() { return partitioner_registry().entries(); }

std::vector<std::string> partitioner_names() { return partitioner_registry().names(); }

Partitioner find_partitioner(const std::string& name, const std::string& place) {
  return partitioner_registry().require(name.empty() ? default_partitioner : name, "partitioner",
                                        place);
}

Assignment checked_assignment(const Partitioner& partitioner, const PartitionRequest& request) {
  Assignment assignment = partitioner.assign(request);
  if (const std::string flaw = flaw_in(assignment, request, partitioner.vertex_cut); !flaw.empty())
    throw RunError{fmt::format("the partitioner {} {}.", quote(partitioner.name), flaw)};
  return assignment;
}

BlockIndex block_count(const PartitionRequest& request, bool cuts_well) {
  if (request.blocks != 0) return request.blocks;
  const std::size_t each =
      cuts_well ? request.graph.vertex_count() / small_block / request.workers : 0;
  return static_cast<BlockIndex>((each + 1) * request.workers);
}

}  // namespace blockgraph
