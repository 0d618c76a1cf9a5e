#include "blockgraph/job/keys/keys.hpp"

namespace blockgraph {

using enum Key::Kind;

std::vector<Key> partition_keys() {
  return {
      {"partition.method", "partitioner", text, "how to cut the graph into blocks",
       [](Job& j, const Key::Value& v) { j.partition.method = v.text; }, partitioner_names()},
      {"partition.blocks",
       "blocks",
       integer,
       "how many blocks; by default, chosen from the graph",
       [](Job& j, const Key::Value& v) { j.partition.blocks = static_cast<BlockIndex>(v.integer); },
       {},
       {1, most_blocks}},
      {"partition.seed",
       "seed",
       integer,
       "the same seed gives the same partition",
       [](Job& j, const Key::Value& v) {
         j.partition.seed = static_cast<std::uint64_t>(v.integer);
       },
       {},
       {0}},
      {"partition.assignment", "assignment", path, "also write each vertex's block to this file",
       [](Job& j, const Key::Value& v) { j.assignment = v.text; }},
  };
}

}  // namespace blockgraph
