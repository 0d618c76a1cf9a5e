// One sweep of size-capped label propagation (Meyerhenke, Sanders and Schulz, 2014): each vertex
// joins the neighbouring cluster that it is tied to most strongly, if that has room. A cluster is
// named by the vertex that it began with.
//
// Vertices are cut into short runs, and the runs into stages. The runs of a stage go in parallel
// and are blind to each other, so the clusters are the same on any number of cores.
#include "partitioners/multilevel/clusters.hpp"

#include "blockgraph/support/random.hpp"

namespace blockgraph {
namespace {

constexpr std::uint32_t run_length = 1024;
constexpr std::uint32_t stages = 16;
constexpr std::uint32_t no_cluster = UINT32_MAX;

class Clustering {
 public:
  Clustering(const Level& level, Load cap)
      : level_{level}, cap_{cap}, clusters_{level.size()}, loads_{level.size()} {
    parallel_each(level.size(), [&](std::size_t v) {
      clusters_[v] = static_cast<std::uint32_t>(v);
      loads_[v] = level.weights[v];
    });
  }

  void sweep(std::uint64_t seed) {
    // In id order clusters grow as streaks. Shuffling keeps them round, and doing so in short
    // stretches keeps memory streaming.
    const auto shuffled = [&](std::uint32_t count) {
      std::vector<std::uint32_t> order(count);
      std::ranges::iota(order, 0);
      Random random{seed};
      for (std::uint32_t first = 0; first < count; first += stages) {
        std::span stretch{order.data() + first, stages};
        random.shuffle(stretch);
      }
      return order;
    };
    const auto offsets = shuffled(run_length);
    Tallies tallies{level_.size()};
    std::vector<Buffer<std::uint32_t>> emigrants(level_.size() / (run_length * stages) + 1);
    for (const std::uint32_t stage : shuffled(stages)) {
      tallies.share_out(emigrants.size(), [&](std::size_t task, Tally& ties) {
        const std::size_t first = (task * stages + stage) * run_length;
        Buffer<std::uint32_t> gone = std::move(emigrants[task]);
        gone.clear();
        for (const std::uint32_t offset : offsets) {
          const auto v = static_cast<std::uint32_t>(first + offset);
          if (v < level_.size() && !settle(v, ties, seed)) gone.push_back(v);
        }
        emigrants[task] = std::move(gone);
      });
      for (const auto& gone : emigrants) {
        for (const std::uint32_t v : gone) join(v, has_room(clusters_[v], v) ? clusters_[v] : v);
      }
    }
  }

  /// Vertices left alone, such as a hub's leaves, join others that have the same first neighbour.
  void gather_singles() {
    const auto is_used = [](Load load) { return load.vertices > 0; };
    if (std::ranges::count_if(loads_, is_used) <= level_.size() / 3) return;
    Labels open_cluster{std::size_t{level_.size()} + 1, no_cluster};
    for (std::uint32_t v = 0; v < level_.size(); ++v) {
      if (loads_[clusters_[v]].vertices != level_.weights[v].vertices) continue;
      std::uint32_t& open =
          open_cluster[level_.degree(v) == 0 ? level_.size()
                                             : clusters_[level_.targets[level_.offsets[v]]]];
      if (open != no_cluster && has_room(open, v)) {
        join(v, open);
      } else {
        open = clusters_[v];
      }
    }
  }

  Labels take() { return std::move(clusters_); }

 private:
  bool has_room(std::uint32_t cluster, std::uint32_t v) const {
    return (loads_[cluster] + level_.weights[v]).within(cap_);
  }
  void join(std::uint32_t v, std::uint32_t cluster) {
    clusters_[v] = cluster;
    loads_[cluster] += level_.weights[v];
  }

  /// Returns false if `v` chose a cluster of another run, which it joins when the stage is over.
  bool settle(std::uint32_t v, Tally& ties, std::uint64_t seed) {
    const auto is_hidden = [v](std::uint32_t u) {
      const std::uint32_t apart = (u ^ v) / run_length;
      return (apart != 0) & (apart % stages == 0);
    };
    level_.each_arc(v, [&](std::uint32_t u, std::uint32_t tie) {
      if (!is_hidden(u) && !is_hidden(clusters_[u])) ties.add(clusters_[u], tie);
    });
    loads_[v] -= level_.weights[v];
    const auto salt = static_cast<std::uint32_t>(scramble(seed + v));
    std::uint64_t best = v ^ salt;
    ties.drain([&](std::uint32_t cluster, std::uint64_t tie) {
      best = std::max(best, (tie << 32 | (cluster ^ salt)) * std::uint64_t{has_room(cluster, v)});
    });
    clusters_[v] = static_cast<std::uint32_t>(best) ^ salt;
    if ((clusters_[v] ^ v) >= run_length) return false;
    join(v, clusters_[v]);
    return true;
  }

  const Level& level_;
  Load cap_;
  Labels clusters_;
  Buffer<Load> loads_;
};

}  // namespace

Labels find_clusters(const Level& level, Load cap, std::uint64_t seed) {
  Clustering clustering{level, cap};
  clustering.sweep(seed);
  clustering.gather_singles();
  return clustering.take();
}

}  // namespace blockgraph
