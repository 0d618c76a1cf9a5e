// A move must lessen the sum of the blocks' squared excesses. It may so put a block slightly over
// in vertices to relieve another of many arcs, and a later pass sends light vertices back.
#include <cmath>
#include <queue>

#include "partitioners/multilevel/split.hpp"

namespace blockgraph {
namespace {

constexpr std::array measures{&Load::vertices, &Load::arcs};

class Rebalancing {
 public:
  explicit Rebalancing(Split& split) : split_{split}, level_{split.level()}, ties_{split.blocks()} {
    for (BlockIndex block = 0; block < split.blocks(); ++block) total_ += split.load(block);
  }

  /// Returns whether any vertex moved.
  bool pass() {
    for (std::uint32_t v = 0; v < level_.size(); ++v) enlist(v);
    bool moved = false;
    while (!queue_.empty()) {
      const Move listed = queue_.top();
      queue_.pop();
      const auto move = best_move(listed.vertex);
      if (!move) continue;
      if (move->block != listed.block && move->merit < listed.merit) {
        queue_.push(*move);
        continue;
      }
      split_.move(move->vertex, move->block);
      moved = true;
      // Its neighbours are now cheaper to move, so what leaves is one region. A hub hardly changes.
      level_.each_arc(move->vertex, [&](std::uint32_t u, std::uint32_t /*tie*/) {
        if (level_.degree(u) <= 32) enlist(u);
      });
    }
    return moved;
  }

 private:
  struct Move {
    double merit;
    std::uint32_t vertex;
    BlockIndex block;

    friend auto operator<=>(const Move&, const Move&) = default;
  };

  double excess(Load load) const {
    double sum = 0;
    for (const auto measure : measures) {
      const double cap = split_.cap().*measure;
      if (load.*measure > cap) sum += std::pow(load.*measure / cap - 1, 2);
    }
    return sum;
  }

  /// A block with no more than the mean, for a vertex whose neighbours' blocks are full.
  BlockIndex roomy(std::size_t measure) {
    BlockIndex& block = roomy_[measure];
    while (split_.load(block).*measures[measure] > total_.*measures[measure] / split_.blocks())
      block = (block + 1) % split_.blocks();
    return block;
  }

  std::optional<Move> best_move(std::uint32_t v) {
    const BlockIndex own = split_.block_of(v);
    const Load from = split_.load(own);
    if (from.within(split_.cap())) return std::nullopt;
    const Load weight = level_.weights[v];
    const double relief = excess(from) - excess(from - weight);
    double share = 0;
    for (const auto measure : measures) {
      if (from.*measure > split_.cap().*measure)
        share += static_cast<double>(weight.*measure) / split_.cap().*measure;
    }
    level_.each_arc(
        v, [&](std::uint32_t u, std::uint32_t tie) { ties_.add(split_.block_of(u), tie); });
    const double lost = ties_.of(own);
    std::optional<Move> best;
    const auto consider = [&](BlockIndex block, std::uint32_t tie) {
      const Load to = split_.load(block);
      if (block == own || 2 * (excess(to + weight) - excess(to)) >= relief) return;
      const double gain = tie - lost;
      const Move move{gain > 0 ? gain * share : gain / share, v, block};
      if (!best || move.merit > best->merit) best = move;
    };
    ties_.drain(consider);
    for (std::size_t measure = 0; measure < measures.size(); ++measure) consider(roomy(measure), 0);
    return best;
  }

  void enlist(std::uint32_t v) {
    if (const auto move = best_move(v)) queue_.push(*move);
  }

  Split& split_;
  const Level& level_;
  Tally ties_;
  Load total_;
  std::array<BlockIndex, 2> roomy_{};
  std::priority_queue<Move> queue_;
};

}  // namespace

Split::Split(const Level& level, Labels& block_of, BlockIndex blocks, double vertex_imbalance,
             double arc_imbalance)
    : level_{level}, block_of_{block_of}, loads_(blocks) {
  for (std::uint32_t v = 0; v < level.size(); ++v) loads_[block_of[v]] += level.weights[v];
  const Load total = std::accumulate(loads_.begin(), loads_.end(), Load{});
  const auto limit = [&](double all, double imbalance) {
    return static_cast<std::uint32_t>(
        std::clamp(imbalance * all / blocks, std::ceil(all / blocks), all));
  };
  cap_ = {limit(total.vertices, vertex_imbalance), limit(total.arcs, arc_imbalance)};
}

void rebalance(Split& split) {
  constexpr int most_passes = 8;
  const auto is_even = [&] {
    for (BlockIndex block = 0; block < split.blocks(); ++block) {
      if (!split.load(block).within(split.cap())) return false;
    }
    return true;
  };
  Rebalancing rebalancing{split};
  for (int pass = 0; pass < most_passes && !is_even() && rebalancing.pass();) ++pass;
}

}  // namespace blockgraph
