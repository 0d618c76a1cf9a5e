#include "blockgraph/program/pull.hpp"

#include "blockgraph/program/marks.hpp"

namespace blockgraph::detail {
namespace {

using Hops = std::uint32_t;

// How many arcs can be read from below for the cost of following one, and of mailing what it
// reaches in a block that has a ghost for every second vertex of its own.
constexpr std::size_t cost_to_follow = 5;
constexpr std::size_t cost_to_mail = 19;
/// A look from below also reads every label: this many for the cost of following an arc.
constexpr std::size_t labels_per_arc = 16;

class Puller {
 public:
  Puller(const SheetPost& post, std::span<Hops> labels, Waves<Hops>& waves)
      : post_{post},
        step_{post.step()},
        labels_{labels},
        waves_{waves},
        marks_{step_.scratch<std::array<Marks, 2>>()[0]},
        found_{step_.scratch<std::array<Marks, 2>>()[1]},
        unexplored_{num_edges(step_.reversed())} {}

  void answer_sheets() {
    std::vector<Sheet> sheets = post_.arrived(Sheet::Kind::level);
    std::ranges::sort(sheets, {}, &Sheet::tag);
    for (std::size_t i = 0; i < sheets.size(); ++i) {
      const Sheet& sheet = sheets[i];
      if (!is_due(sheet.tag + 1)) {
        post_.send(step_.block().index, sheet, 0, sheet.tag + 1);
        continue;
      }
      if (i == 0 || sheets[i - 1].tag != sheet.tag) marks_.reset(step_.block().size());
      const auto words = marks_.words();
      for (std::size_t w = 0, count = sheet.count<Marks::Word>(words.size()); w < count; ++w)
        words[sheet.first + w] |= sheet.item<Marks::Word>(w);
      if (i + 1 == sheets.size() || sheets[i + 1].tag != sheet.tag) pull(sheet.tag);
    }
  }

  /// Takes the wave's last level out of it, if that is dense.
  void operator()() {
    const View graph = step_.graph();
    Buffer<Vertex>& wave = waves_.wave;
    Hops level = 0;
    std::size_t arcs = 0;
    for (const Vertex v : wave) {
      if (labels_[v] > level) std::tie(level, arcs) = std::pair{labels_[v], 0};
      arcs += labels_[v] == level ? graph.degree(v) : 0;
    }
    if (level < first_untaken_ || !is_dense(level, arcs)) return;
    marks_.reset(graph.size());
    std::size_t kept = 0;
    for (const Vertex v : wave) {
      if (labels_[v] == level) marks_.set(v);
      wave[kept] = v;
      kept += labels_[v] < level ? 1 : 0;
    }
    wave.resize(kept);
    if (hand_on(level)) pull(level);
  }

 private:
  bool is_due(Hops level) const { return level <= step_.horizon(); }

  bool is_dense(Hops level, std::size_t arcs) const {
    const Block& block = step_.block();
    const std::size_t ghosts = is_due(level + 1) ? 0 : block.size() - block.owned;
    const std::size_t mail = std::min(cost_to_mail, 2 * cost_to_mail * ghosts / (block.owned + 1));
    return arcs * (cost_to_follow + mail) > unexplored_ && arcs * labels_per_arc > block.size();
  }

  void list(Hops level, Vertex end) {
    marks_.each_below(end, [&](Vertex v) { waves_.pending.push_back({level, v}); });
  }

  /// Sees to the marked level's edges to other blocks. Returns whether its others are still to do.
  bool hand_on(Hops level) {
    first_untaken_ = level + 1;
    is_due(level + 1) ? list(level, step_.block().boundary) : publish(level);
    return is_due(level + 1);
  }

  void publish(Hops level) {
    constexpr Vertex per_word = Marks::per_word;
    const Block& block = step_.block();
    auto& drafts = step_.scratch<SheetDrafts<Marks::Word>>();
    const auto add = [&](Address first, Marks::Word bits) {
      if (bits == 0) return;
      auto& draft = drafts.add(first.block, first.vertex / per_word, std::popcount(bits));
      draft.items.resize(first.vertex / per_word - draft.first + 1, 0);
      draft.items.back() |= bits;
    };
    if (is_wholly_copied(step_)) {
      const auto [to, first] = block.copies[0];
      for (Vertex v = 0; v < block.boundary; v += per_word) {
        const Marks::Word bits = marks_.word_below(v, block.boundary);
        add({to, first + v}, bits << first % per_word);
        add({to, first + v + per_word}, bits >> 1 >> (per_word - 1 - first % per_word));
      }
    } else {
      marks_.each_below(block.boundary, [&](Vertex v) {
        for (const Address copy : block.copies_of(v)) add(copy, Marks::bit(copy.vertex));
      });
    }
    drafts.send(post_, Sheet::Kind::level, level, level + 1);
    const auto own = marks_.words().first(block.owned / per_word + 1);
    post_.send(block.index, Sheet::of<Marks::Word>(Sheet::Kind::level, 0, own, level), 0,
               level + 1);
  }

  /// Finds the level after the marked one, and goes on from that for as long as it is dense.
  void pull(Hops level) {
    const View graph = step_.graph();
    Hops* const labels = labels_.data();
    do {
      ++level;
      std::size_t arcs = 0;
      found_.reset(graph.size());
      unexplored_ = look_for_marks(
          step_.reversed(), marks_, [=](Vertex v) { return labels[v] > level; },
          [&, level](Vertex v) {
            labels[v] = level;
            found_.set(v);
            arcs += graph.degree(v);
          });
      std::swap(marks_, found_);
      if (!is_dense(level, arcs)) return list(level, graph.block().owned);
    } while (hand_on(level));
  }

  const SheetPost& post_;
  BlockStep& step_;
  std::span<Hops> labels_;
  Waves<Hops>& waves_;
  Marks& marks_;
  Marks& found_;
  Hops first_untaken_ = 0;  ///< What is left of a level that was taken is followed edge by edge.
  std::size_t unexplored_;  ///< The most arcs that a look from below would read.
};

}  // namespace

void pull_dense_levels(const SheetPost& post, std::span<Hops> labels, Waves<Hops>& waves) {
  if (!post.step().small_world() || post.step().block().vertex_cut) return;
  Puller puller{post, labels, waves};
  puller.answer_sheets();
  waves.thin_out = puller;
}

}  // namespace blockgraph::detail
