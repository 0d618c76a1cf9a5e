// Jet refinement (Gilbert, Madduri, Boman and Rajamanickam), here within the cap at every turn.
//
// Each vertex on a border wishes for its best other block, even at some loss. It then counts again
// as if its neighbours of greater gain had moved already, and goes unless that shows a loss. So a
// run of vertices can cross together where none would alone. Wishes and recounts are parallel and
// read nothing that changes meanwhile, so the cut is the same on any number of cores.
#include "partitioners/multilevel/split.hpp"

namespace blockgraph {
namespace {

/// A vertex wishes to move if it would keep over this share of its ties.
constexpr double least_kept = 0.3;
constexpr int most_turns = 24;
constexpr int patience = 4;

class Refinement {
 public:
  explicit Refinement(Split& split)
      : split_{split}, level_{split.level()}, wishes_{level_.size()}, tallies_{split.blocks()} {
    parallel_each(level_.size(), [&](std::size_t i) {
      const auto v = static_cast<std::uint32_t>(i);
      bool on_border = false;
      level_.each_arc(v, [&](std::uint32_t u, std::uint32_t /*tie*/) {
        on_border |= split.block_of(u) != split.block_of(v);
      });
      wishes_[v] = {.block = split.block_of(v), .on_border = on_border};
    });
    for (std::uint32_t v = 0; v < level_.size(); ++v) {
      if (wishes_[v].on_border) border_.push_back(v);
    }
  }

  void run(std::size_t effort) {
    std::int64_t gained = 0;
    std::int64_t best = 0;
    for (int turn = 0, idle = 0; turn < most_turns && idle < patience && read_ < effort; ++turn) {
      over_border([&](std::uint32_t v, Tally& ties) { wish(v, ties); });
      over_border([&](std::uint32_t v, Tally& /*ties*/) {
        const BlockIndex wished = wishes_[v].block;
        wishes_[v].goes = wished != split_.block_of(v) &&
                          gain_of(v, wished, [&](std::uint32_t u) {
                            return std::pair{wishes_[u].gain, u} > std::pair{wishes_[v].gain, v}
                                       ? wishes_[u].block
                                       : split_.block_of(u);
                          }) >= 0;
      });
      gained += move_all();
      idle = gained > best + best / 100 ? 0 : idle + 1;
      if (gained < best) continue;
      best = gained;
      undo_.clear();
    }
    for (std::size_t i = undo_.size(); i > 0; --i) split_.move(undo_[i - 1][0], undo_[i - 1][1]);
  }

 private:
  struct Wish {
    BlockIndex block = 0;
    float gain = 0;
    bool on_border = false;
    bool goes = false;  ///< A vertex that has just gone sits out a turn, so as not to swing back.
  };

  template <class Visit>
  void over_border(const Visit& visit) {
    constexpr std::size_t grain = 2048;
    constexpr std::size_t ahead = 8;
    tallies_.share_out((border_.size() + grain - 1) / grain, [&](std::size_t task, Tally& ties) {
      for (std::size_t i = task * grain; i < std::min(border_.size(), (task + 1) * grain); ++i) {
        // A border is scattered over the level, so its arcs are fetched ahead, in two stages.
        if (i + 2 * ahead < border_.size()) {
          __builtin_prefetch(&level_.offsets[border_[i + 2 * ahead]]);
          __builtin_prefetch(&wishes_[border_[i + ahead]]);
          __builtin_prefetch(level_.targets.data() + level_.offsets[border_[i + ahead]]);
        }
        visit(border_[i], ties);
      }
    });
  }

  void wish(std::uint32_t v, Tally& ties) {
    const BlockIndex own = split_.block_of(v);
    Wish& wish = wishes_[v];
    wish.block = own;
    if (wish.goes) return;
    level_.each_arc(v,
                    [&](std::uint32_t u, std::uint32_t tie) { ties.add(split_.block_of(u), tie); });
    const double held = ties.of(own);
    double best = least_kept * held;
    wish.on_border = false;
    ties.drain([&](BlockIndex block, std::uint32_t tie) {
      wish.on_border |= block != own;
      if (block != own && tie > best) std::tie(wish.block, best) = std::pair{block, tie};
    });
    wish.gain = static_cast<float>(best - held);
  }

  template <class BlockOf>
  std::int64_t gain_of(std::uint32_t v, BlockIndex to, const BlockOf& block_of) const {
    std::int64_t gain = 0;
    level_.each_arc(v, [&](std::uint32_t u, std::int64_t tie) {
      const BlockIndex block = block_of(u);
      gain += tie * (int{block == to} - int{block == split_.block_of(v)});
    });
    return gain;
  }

  /// Returns how much less is cut.
  std::int64_t move_all() {
    Buffer<std::uint32_t> movers;
    std::size_t kept = 0;
    for (const std::uint32_t v : border_) {
      read_ += level_.degree(v);
      border_[kept] = v;
      kept += wishes_[v].on_border ? 1 : 0;
      if (wishes_[v].goes) movers.push_back(v);
    }
    border_.resize(kept);
    std::int64_t gained = 0;
    // The second try finds the room that the first has made.
    for (const bool is_last : {false, true}) {
      for (const std::uint32_t v : movers) {
        Wish& wish = wishes_[v];
        if (wish.block == split_.block_of(v)) continue;
        if (!split_.has_room(wish.block, v)) {
          wish.goes = !is_last;
          continue;
        }
        gained += gain_of(v, wish.block, [&](std::uint32_t u) {
          if (!std::exchange(wishes_[u].on_border, true)) border_.push_back(u);
          return split_.block_of(u);
        });
        undo_.push_back({v, split_.block_of(v)});
        split_.move(v, wish.block);
      }
    }
    return gained;
  }

  Split& split_;
  const Level& level_;
  Buffer<Wish> wishes_;
  Tallies tallies_;
  Buffer<std::uint32_t> border_;
  Buffer<std::array<std::uint32_t, 2>> undo_;  ///< Vertices and their blocks at the best cut.
  std::size_t read_ = 0;
};

}  // namespace

void refine(Split& split, std::size_t effort) { Refinement{split}.run(effort); }

}  // namespace blockgraph
