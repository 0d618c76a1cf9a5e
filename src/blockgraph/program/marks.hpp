// A bit for each vertex of a block, and the search from below that reads them.
#pragma once

#include <array>
#include <bit>

#include "blockgraph/graph/view.hpp"

namespace blockgraph {

class Marks {
 public:
  using Word = std::uint64_t;
  static constexpr Vertex per_word = 64;
  static Word bit(Vertex v) { return Word{1} << v % per_word; }

  void reset(Vertex size) {
    words_.clear();
    words_.resize(size / per_word + 1, 0);
  }
  void set(Vertex v) { words_[v / per_word] |= bit(v); }

  bool has(Vertex v) const { return (words_[v / per_word] & bit(v)) != 0; }
  std::span<Word> words() { return words_; }

  /// Of a word that starts at `first`, the marks before `end`.
  static Word below(Word word, Vertex first, Vertex end) {
    return word & (end - first < per_word ? bit(end) - 1 : ~Word{0});
  }
  Word word_below(Vertex first, Vertex end) const {
    return below(words_[first / per_word], first, end);
  }

  /// Calls `visit(v)` on the marked vertices from `begin` and below `end`, in ascending order.
  template <class Visit>
  void each(Vertex begin, Vertex end, const Visit& visit) const {
    for (Vertex first = begin - begin % per_word; first < end; first += per_word) {
      Word left = word_below(first, end) & (first < begin ? ~(bit(begin) - 1) : ~Word{0});
      for (; left != 0; left &= left - 1)
        visit(first + static_cast<Vertex>(std::countr_zero(left)));
    }
  }

 private:
  Buffer<Word> words_;
};

/// Calls `found(v)` for each vertex with arcs that `is_open` and has a marked target; `found` may
/// mark more. Returns how many arcs it read in vain, which are those of the vertices left open.
template <class IsOpen, class Found>
[[gnu::always_inline]] inline std::size_t look_for_marks(const View& view, const Marks& marks,
                                                         const IsOpen& is_open,
                                                         const Found& found) {
  constexpr Vertex batch = 2048;
  constexpr std::size_t ahead = 12;
  const std::uint32_t* offsets = view.arcs().offsets.data();
  const Vertex* targets = view.arcs().targets.data();
  const std::span<const Vertex> leads = view.arcs().leads;
  std::array<Vertex, batch + 1> led;
  std::array<Vertex, batch + ahead> open{};
  std::size_t in_vain = 0;
  std::size_t scanned = 0;
  for (Vertex first = 0, end = view.block().with_arcs(); first < end; first += batch) {
    // Leads settle most vertices with no branch, and without a look at their arcs.
    const Vertex last = std::min(end, first + batch);
    std::size_t open_count = 0;
    for (Vertex v = first; v < last; ++v) {
      open[open_count] = v;
      open_count += is_open(v) ? 1 : 0;
    }
    if (last <= leads.size()) {
      std::size_t led_count = 0;
      for (const Vertex v : std::span{open.data(), std::exchange(open_count, 0)}) {
        const std::size_t is_led = marks.has(leads[v]) ? 1 : 0;
        led[led_count] = open[open_count] = v;
        led_count += is_led;
        open_count += 1 - is_led;
      }
      for (const Vertex v : std::span{led.data(), led_count}) found(v);
      scanned += led_count;
    }
    for (std::size_t i = 0; i < open_count; ++i) {
      __builtin_prefetch(targets + offsets[open[i + ahead]]);
      const Vertex v = open[i];
      std::uint32_t arc = offsets[v];
      while (arc < offsets[v + 1] && !marks.has(targets[arc])) ++arc;
      if (arc == offsets[v + 1]) {
        in_vain += arc - offsets[v];
      } else {
        scanned += arc - offsets[v] + 1;
        found(v);
      }
    }
  }
  view.count_scanned(scanned + in_vain);
  return in_vain;
}

}  // namespace blockgraph
