// The queue of a `Search` that reads no weights. All the vertices that one level reaches get one
// label, so they are the next level as they stand, and only those that were offered need sorting.
#pragma once

#include <boost/sort/pdqsort/pdqsort.hpp>

#include "blockgraph/program/waves.hpp"

namespace blockgraph::detail {

/// Takes its offers from `waves->pending`, and leaves what is for other steps in `waves` too.
template <class Label, class Extend>
struct LevelFrontier {
  using value_type = Vertex;

  Waves<Label>* waves;
  Label* labels;
  Extend extend;
  Vertex with_arcs = waves->with_arcs;
  Vertex* next = prepare(*waves);
  Vertex* last = next;  ///< Of this level.
  Vertex* end = next;   ///< Of the next level.
  Label offered{};      ///< The next level's label.
  Label eventful{};     ///< Levels below this neither meet an offer nor pass the horizon.

  bool empty() {
    for (;; ++next) {
      if (next == last && !next_level()) [[unlikely]]
        return true;
      if (*next < with_arcs) [[likely]]
        return false;
      waves->shared.push_back({labels[*next], *next});
    }
  }
  Vertex top() const { return *next; }
  void pop() { ++next; }
  void push(Vertex /*v*/) {}
  std::span<const Vertex> queued() const { return {next, end}; }

  void enter(Vertex /*v*/) {}
  template <std::size_t Count>
  void reach(const Fan<Unit, Count>& fan) {
    end = lower_and_queue(fan, labels, offered, end);
  }

 private:
  struct Level {
    Label label;
    Label eventful;
    Vertex* end;
  };

  bool next_level() {
    if (next == end || offered >= eventful) {
      const Level level = merge_offers(*waves, offered, {next, end});
      std::tie(offered, eventful, end) = std::tuple{level.label, level.eventful, level.end};
    }
    if (next == end) return false;
    last = end;
    offered = extend(offered, Unit{});
    return true;
  }

  static void sort_offers(Waves<Label>& waves) {
    boost::sort::pdqsort_branchless(waves.pending.begin(), waves.pending.end(), waves.farther);
  }

  /// Labels are final when their level comes, so each arc queues its target at most once.
  static Vertex* prepare(Waves<Label>& waves) {
    sort_offers(waves);
    waves.wave.clear();
    waves.wave.reserve(waves.room + waves.pending.size());
    return waves.wave.data();
  }

  /// Makes a level of the least label, from what was `found` with `label` and from the offers.
  [[gnu::noinline]] static Level merge_offers(Waves<Label>& waves, Label label,
                                              std::span<Vertex> found) {
    auto& offers = waves.pending;
    const Label least_offer = offers.empty() ? unreached<Label> : offers.back().label;
    Vertex* end = std::to_address(found.end());
    if (label > std::min(least_offer, waves.horizon)) {
      for (const Vertex v : found) offers.push_back({label, v});
      if (!found.empty() && least_offer <= waves.horizon) sort_offers(waves);
      end = found.data();
    }
    for (; !offers.empty(); offers.resize(offers.size() - 1)) {
      const auto offer = offers.back();
      if (end != found.data() && offer.label != label) break;
      if (!waves.live(offer)) continue;
      if (offer.label > waves.horizon) {
        (offer.vertex < waves.with_arcs ? waves.later : waves.shared).push_back(offer);
      } else {
        label = offer.label;
        *end++ = offer.vertex;
      }
    }
    return {label, offers.empty() ? waves.horizon : std::min(waves.horizon, offers.back().label),
            end};
  }
};

}  // namespace blockgraph::detail
