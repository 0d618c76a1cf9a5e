// High-Degree Replicated First (Petroni and others, 2015), a vertex cut. Each edge in turn goes to
// a block that holds its ends already, and above all its end of lower degree, so that the vertices
// that are copied are the hubs.
//
// Degrees are the whole graph's rather than those seen so far. Edges come in the table's order,
// which could put a traversal's all in one block, so blocks also have a cap. Of the blocks that
// hold a vertex, the one that owns fewest so far owns it.
#include <numeric>

#include "blockgraph/partitioner.hpp"
#include "blockgraph/support/random.hpp"

namespace blockgraph {
namespace {

constexpr double edge_imbalance = 1.03;

/// The blocks that hold each vertex. Neither its degree nor the block count can be exceeded.
class Replicas {
 public:
  Replicas(const Graph& graph, BlockIndex blocks) : entries_{graph.vertex_count(), {}} {
    for (std::size_t row = 0; row < graph.edge_count(); ++row) {
      for (const Id end : {graph.sources[row], graph.targets[row]}) ++entries_[rank(end)].degree;
    }
    std::uint32_t room = 0;
    for (Entry& entry : entries_)
      entry.first = std::exchange(room, room + std::min(entry.degree, blocks));
    blocks_.resize(room);
  }

  double degree(Id v) const { return entries_[rank(v)].degree; }
  std::span<const BlockIndex> of(Id v) const {
    return {blocks_.data() + entries_[rank(v)].first, entries_[rank(v)].count};
  }
  void add(Id v, BlockIndex block) {
    Entry& entry = entries_[rank(v)];
    if (!std::ranges::contains(of(v), block)) blocks_[entry.first + entry.count++] = block;
  }

 private:
  struct Entry {
    std::uint32_t degree = 0;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };
  Buffer<Entry> entries_;
  Buffer<BlockIndex> blocks_;
};

/// Counts that rise by one, with the least of them at hand in constant time on average.
class Loads {
 public:
  explicit Loads(BlockIndex blocks) : counts_(blocks) {}

  std::uint32_t operator[](BlockIndex block) const { return counts_[block]; }
  BlockIndex lightest() const { return lightest_; }
  std::uint32_t least() const { return least_; }
  std::uint32_t greatest() const { return greatest_; }

  void add(BlockIndex block) {
    greatest_ = std::max(greatest_, ++counts_[block]);
    while (counts_[lightest_] > least_) {
      if (++lightest_ < counts_.size()) continue;
      lightest_ = 0;
      ++least_;
    }
  }

 private:
  std::vector<std::uint32_t> counts_;
  BlockIndex lightest_ = 0;
  std::uint32_t least_ = 0;
  std::uint32_t greatest_ = 0;
};

Buffer<BlockIndex> place_edges(const PartitionRequest& request, BlockIndex blocks,
                               Replicas& replicas) {
  const Graph& graph = request.graph;
  const double cap = edge_imbalance * static_cast<double>(graph.edge_count()) / blocks;
  Buffer<BlockIndex> block_of_edge{graph.edge_count()};
  Loads loads{blocks};
  std::vector<double> gains(blocks);
  Random random{request.seed};
  for (std::size_t row = 0; row < graph.edge_count(); ++row) {
    const std::array ends{graph.sources[row], graph.targets[row]};
    const double degrees = replicas.degree(ends[0]) + replicas.degree(ends[1]);
    for (const Id end : ends) {
      const double gain = 2 - replicas.degree(end) / degrees;
      for (const BlockIndex block : replicas.of(end)) gains[block] += gain;
    }
    const double per_edge = 1.0 / (1 + loads.greatest() - loads.least());
    const auto salt = static_cast<BlockIndex>(random.bits());
    const auto score = [&](BlockIndex block) {
      return std::pair{gains[block] + (loads.greatest() - loads[block]) * per_edge, block ^ salt};
    };
    // Among the blocks that hold neither end, only the lightest can win.
    auto best = score(loads.lightest());
    for (const Id end : ends) {
      for (const BlockIndex block : replicas.of(end)) {
        if (loads[block] + 1 <= cap) best = std::max(best, score(block));
        gains[block] = 0;
      }
    }
    const BlockIndex chosen = block_of_edge[row] = best.second ^ salt;
    loads.add(chosen);
    for (const Id end : ends) replicas.add(end, chosen);
  }
  return block_of_edge;
}

Assignment cut_vertices(const PartitionRequest& request) {
  const BlockIndex blocks = block_count(request, false);
  Replicas replicas{request.graph, blocks};
  Assignment result{blocks, Buffer<BlockIndex>{request.graph.vertex_count()},
                    place_edges(request, blocks, replicas)};
  Loads owned{blocks};
  // Vertices that have no choice go first, so that the others can even things out.
  for (const bool has_choice : {false, true}) {
    for (std::uint32_t v = 0; v < request.graph.vertex_count(); ++v) {
      const auto holders = replicas.of(id_at(v));
      if ((holders.size() != 1) != has_choice) continue;
      result.block_of[v] =
          holders.empty()
              ? owned.lightest()
              : std::ranges::min(holders, {}, [&](BlockIndex block) { return owned[block]; });
      owned.add(result.block_of[v]);
    }
  }
  return result;
}

const auto registered = register_partitioner(
    {"hdrf", "a vertex cut that copies hubs, for power-law graphs", cut_vertices, true});

}  // namespace
}  // namespace blockgraph
