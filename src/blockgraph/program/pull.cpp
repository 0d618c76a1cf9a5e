#include "blockgraph/program/pull.hpp"

#include "blockgraph/program/marks.hpp"

namespace blockgraph::detail {
namespace {

using Hops = std::uint32_t;

/// How many arcs can be read from below for the cost of following one.
constexpr std::size_t cost_to_follow = 8;
/// A bitmap is cleared, mailed and read: this many bits for the cost of mailing one letter.
constexpr std::size_t bits_per_letter = 128;
/// A look from below also reads every label: this many for the cost of following an arc.
constexpr std::size_t labels_per_arc = 16;

constexpr Vertex per_word = Marks::per_word;

struct Pushing {
  Buffer<Vertex> sources;
  Buffer<std::uint8_t> is_target;
};

class Puller {
 public:
  Puller(const SheetPost& post, std::span<Hops> labels, Waves<Hops>& waves)
      : post_{post},
        step_{post.step()},
        labels_{labels},
        waves_{waves},
        marks_{step_.scratch<std::array<Marks, 2>>()[0]},
        found_{step_.scratch<std::array<Marks, 2>>()[1]},
        drafts_{step_.scratch<SheetDrafts<Marks::Word>>()},
        unexplored_{num_edges(step_.reversed())} {}

  void answer_sheets() {
    for (const Sheet& sheet : post_.arrived(Sheet::Kind::offers)) take_offers(sheet);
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

  /// Takes the wave's last level out of it, if that is large.
  void operator()() {
    const View graph = step_.graph();
    Buffer<Vertex>& wave = waves_.wave;
    Hops level = 0;
    std::size_t arcs = 0;
    for (const Vertex v : wave) {
      if (labels_[v] > level) std::tie(level, arcs) = std::pair{labels_[v], 0};
      arcs += labels_[v] == level ? graph.degree(v) : 0;
    }
    if (level < first_untaken_ || arcs * bits_per_letter <= graph.size()) return;
    marks_.reset(graph.size());
    std::size_t kept = 0;
    for (const Vertex v : wave) {
      if (labels_[v] == level) marks_.set(v);
      wave[kept] = v;
      kept += labels_[v] < level ? 1 : 0;
    }
    wave.resize(kept);
    if (!is_dense(level, arcs)) return push(level, arcs);
    if (hand_on(level)) pull(level);
  }

 private:
  bool is_due(Hops level) const { return level <= step_.horizon(); }

  /// Whether the marked level, which has these arcs, is better taken from below.
  bool is_dense(Hops level, std::size_t arcs) const {
    const Block& block = step_.block();
    if (arcs * cost_to_follow <= unexplored_ || arcs * labels_per_arc <= block.size()) return false;
    // A small cut may come of clusters, in which most looks from below find nothing.
    return block.boundary >= block.owned / 8 || sampled_cost_of_pull(level) < arcs;
  }

  std::size_t sampled_cost_of_pull(Hops level) const {
    constexpr Vertex samples = 256;
    const View graph = step_.reversed();
    const Vertex stride = graph.block().owned / samples + 1;
    std::size_t read = 0;
    for (Vertex v = stride / 2; v < graph.block().owned; v += stride) {
      if (labels_[v] <= level + 1) continue;
      const auto sources = graph.arcs().targets.subspan(graph.arcs().offsets[v], graph.degree(v));
      read += std::ranges::find_if(sources, [&](Vertex u) { return marks_.has(u); }) -
              sources.begin() + 1;
    }
    return read * stride;
  }

  void list(Hops level, Vertex end) {
    marks_.each(0, end, [&](Vertex v) { waves_.pending.push_back({level, v}); });
  }

  /// Sees to the marked level's edges to other blocks. Returns whether its others are still to do.
  bool hand_on(Hops level) {
    first_untaken_ = level + 1;
    is_due(level + 1) ? list(level, step_.block().boundary) : publish(level);
    return is_due(level + 1);
  }

  /// Adds a word of bits, from the one that holds `first`, to the draft for its block.
  void add(Address first, Marks::Word bits) {
    if (bits == 0) return;
    auto& draft = drafts_.add(first.block, first.vertex / per_word, std::popcount(bits));
    draft.items.resize(first.vertex / per_word - draft.first + 1, 0);
    draft.items.back() |= bits;
  }

  void publish(Hops level) {
    const Block& block = step_.block();
    if (is_wholly_copied(step_)) {
      const auto [to, first] = block.copies[0];
      for (Vertex v = 0; v < block.boundary; v += per_word) {
        const Marks::Word bits = marks_.word_below(v, block.boundary);
        add({to, first + v}, bits << first % per_word);
        add({to, first + v + per_word}, bits >> 1 >> (per_word - 1 - first % per_word));
      }
    } else {
      marks_.each(0, block.boundary, [&](Vertex v) {
        for (const Address copy : block.copies_of(v)) add(copy, Marks::bit(copy.vertex));
      });
    }
    drafts_.send(post_, Sheet::Kind::level, level, level + 1);
    const auto own = marks_.words().first(block.owned / per_word + 1);
    post_.send(block.index, Sheet::of<Marks::Word>(Sheet::Kind::level, 0, own, level), 0,
               level + 1);
  }

  /// Marks every target of the marked level as found.
  void find_targets(std::size_t arcs) {
    constexpr std::size_t ahead = 8;
    const View graph = step_.graph();
    auto& [sources, is_target] = step_.scratch<Pushing>();
    sources.clear();
    marks_.each(0, graph.block().owned, [&](Vertex v) { sources.push_back(v); });
    const auto each_target = [&](const auto visit) {
      for (std::size_t i = 0; i < sources.size(); ++i) {
        const Vertex coming = sources[std::min(i + ahead, sources.size() - 1)];
        __builtin_prefetch(graph.arcs().targets.data() + graph.arcs().offsets[coming]);
        std::ranges::for_each(graph.neighbours(sources[i]), visit);
      }
    };
    found_.reset(graph.size());
    if (arcs < graph.size() / 2) return each_target([&](Vertex v) { found_.set(v); });
    // Setting a bit waits for the last in its word, which setting a byte does not.
    const auto words = found_.words();
    is_target.clear();
    is_target.resize(words.size() * per_word, 0);
    each_target([flags = is_target.data()](Vertex v) { flags[v] = 1; });
    for (std::size_t w = 0; w < words.size(); ++w) words[w] = as_bits(&is_target[w * per_word]);
  }

  /// Offers the next level to every target of the marked one.
  void push(Hops level, std::size_t arcs) {
    const Block& block = step_.block();
    find_targets(arcs);
    const auto words = found_.words();
    const Sheet own = Sheet::of<Marks::Word>(Sheet::Kind::offers, 0,
                                             words.first(block.owned / per_word + 1), level + 1);
    is_due(level + 1) ? take_offers(own) : post_.send(block.index, own, 0, level + 1);
    found_.each(block.owned, block.size(), [&](Vertex ghost) {
      const Address owner = block.address(ghost);
      add(owner, Marks::bit(owner.vertex));
    });
    drafts_.send(post_, Sheet::Kind::offers, level + 1, level + 1);
  }

  void take_offers(const Sheet& sheet) {
    const Vertex owned = step_.block().owned;
    auto& pending = waves_.pending;
    for (std::size_t w = 0, count = sheet.count<Marks::Word>(owned / per_word + 1); w < count;
         ++w) {
      const auto first = static_cast<Vertex>((sheet.first + w) * per_word);
      auto* end = pending.extend(per_word);
      for (auto left = Marks::below(sheet.item<Marks::Word>(w), first, owned); left != 0;
           left &= left - 1) {
        const Vertex v = first + static_cast<Vertex>(std::countr_zero(left));
        *end = {sheet.tag, v};
        end += sheet.tag < labels_[v] ? 1 : 0;
        labels_[v] = std::min(labels_[v], sheet.tag);
      }
      pending.resize(static_cast<std::size_t>(end - pending.data()));
    }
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
  SheetDrafts<Marks::Word>& drafts_;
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
