#include "partitioners/multilevel/propagation.hpp"

#include "blockgraph/support/random.hpp"

namespace blockgraph {
namespace {

constexpr double allowed_imbalance = 1.03;
constexpr std::uint32_t no_label = UINT32_MAX;

class Propagation {
 public:
  Propagation(const Level& level, Labels& labels, std::size_t label_count, std::uint64_t cap,
              std::uint64_t seed)
      : level_{level},
        labels_{labels},
        loads_{label_count, 0},
        tally_{label_count},
        cap_{cap},
        random_{seed} {
    for (std::uint32_t v = 0; v < level.size(); ++v) loads_[labels[v]] += level.weights[v].sum();
  }

  /// Returns whether `v` moved. Ties go to chance, so that borders drift and shorten.
  bool reconsider(std::uint32_t v) {
    const std::uint32_t own = labels_[v];
    const std::uint64_t weight = level_.weights[v].sum();
    level_.each_arc(v, [&](std::uint32_t u, std::uint32_t tie) { tally_.add(labels_[u], tie); });
    const auto salt = static_cast<std::uint32_t>(random_.bits());
    const auto score = [&](std::uint32_t label, std::uint64_t tie) {
      return tie << 32 | (label ^ salt);
    };
    std::uint64_t best = score(own, loads_[own] > cap_ ? 0 : tally_.of(own));
    tally_.drain([&](std::uint32_t label, std::uint32_t tie) {
      best = std::max(
          best, score(label, tie) * static_cast<std::uint64_t>(loads_[label] + weight <= cap_));
    });
    const std::uint32_t choice = static_cast<std::uint32_t>(best) ^ salt;
    move(v, choice);
    return choice != own;
  }

  /// Vertices left alone, such as a hub's leaves, join others that have the same first neighbour.
  void gather_singles() {
    Labels open_cluster{std::size_t{level_.size()} + 1, no_label};
    for (std::uint32_t v = 0; v < level_.size(); ++v) {
      if (loads_[labels_[v]] != level_.weights[v].sum()) continue;
      const bool isolated = level_.offsets[v] == level_.offsets[v + 1];
      std::uint32_t& open =
          open_cluster[isolated ? level_.size() : labels_[level_.targets[level_.offsets[v]]]];
      if (open != no_label && loads_[open] + level_.weights[v].sum() <= cap_) {
        move(v, open);
      } else {
        open = labels_[v];
      }
    }
  }

  std::size_t groups() const {
    return loads_.size() - static_cast<std::size_t>(std::ranges::count(loads_, 0));
  }

 private:
  void move(std::uint32_t v, std::uint32_t label) {
    loads_[labels_[v]] -= level_.weights[v].sum();
    loads_[label] += level_.weights[v].sum();
    labels_[v] = label;
  }

  const Level& level_;
  Labels& labels_;
  Buffer<std::uint64_t> loads_;
  Tally tally_;
  std::uint64_t cap_;
  Random random_;
};

}  // namespace

Labels find_clusters(const Level& level, std::uint64_t cap, std::uint64_t seed) {
  Labels clusters{level.size()};
  std::iota(clusters.begin(), clusters.end(), 0);
  Propagation propagation{level, clusters, level.size(), cap, seed};
  // In id order clusters grow as streaks. Shuffling short runs keeps them round, and the cache
  // warm.
  std::vector<std::uint32_t> run(1024);
  std::iota(run.begin(), run.end(), 0);
  Random{seed}.shuffle(run);
  for (std::uint32_t first = 0; first < level.size(); first += run.size()) {
    for (const std::uint32_t offset : run) {
      if (first + offset < level.size()) propagation.reconsider(first + offset);
    }
  }
  if (propagation.groups() > level.size() / 3) propagation.gather_singles();
  return clusters;
}

void refine(const Level& level, Labels& blocks, BlockIndex block_count, std::uint64_t seed) {
  constexpr int most_sweeps = 8;
  const double mean = static_cast<double>(level.total_weight()) / block_count;
  Propagation propagation{level, blocks, block_count,
                          static_cast<std::uint64_t>(allowed_imbalance * mean) + 1, seed};
  Buffer<bool> unsettled{level.size()};
  parallel_each(level.size(), [&](std::size_t v) {
    bool on_border = false;
    level.each_arc(static_cast<std::uint32_t>(v), [&](std::uint32_t u, std::uint32_t /*tie*/) {
      on_border |= blocks[u] != blocks[v];
    });
    unsettled[v] = on_border;
  });
  // Sweeps are cheap where the border is thin. Where it is everywhere, one is all that pays.
  std::size_t arcs_seen = 0;
  for (int sweep = 0; sweep < most_sweeps && arcs_seen <= level.targets.size() / 2; ++sweep) {
    for (std::uint32_t v = 0; v < level.size(); ++v) {
      if (!unsettled[v]) continue;
      arcs_seen += level.offsets[v + 1] - level.offsets[v];
      unsettled[v] = propagation.reconsider(v);
      if (unsettled[v])
        level.each_arc(v, [&](std::uint32_t u, std::uint32_t /*tie*/) { unsettled[u] = true; });
    }
  }
}

}  // namespace blockgraph
