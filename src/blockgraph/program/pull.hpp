// The bottom-up half of Beamer, Asanovic and Patterson's direction-optimising search, across
// blocks.
//
// When a level holds much of a small-world graph, following all of its edges is waste: each vertex
// that is still unreached can stop at its first neighbour in the level. A block with such a level
// publishes it instead of following its edges, and every block that hears of it looks from below.
#pragma once

#include <set>

#include "blockgraph/program/step.hpp"

namespace blockgraph::detail {

/// Gives `level + 1` to each owned vertex that is above that and has an in-neighbour within
/// `level`.
template <class Label, class Entry>
void pull_level(const View& reversed, std::span<Label> labels, Label level,
                Buffer<Entry>& pending) {
  const std::uint32_t* offsets = reversed.arcs().offsets.data();
  const Vertex* sources = reversed.arcs().targets.data();
  std::uint64_t scanned = 0;
  for (const Vertex v : reversed.owned()) {
    if (labels[v] <= level + 1) continue;
    __builtin_prefetch(sources + offsets[v] + 256);
    const Vertex* first = sources + offsets[v];
    const Vertex* last = sources + offsets[v + 1];
    const Vertex* found = std::find_if(first, last, [&](Vertex u) { return labels[u] <= level; });
    scanned += static_cast<std::uint64_t>(found - first) + (found != last ? 1 : 0);
    if (found != last) pending.push_back({labels[v] = level + 1, v});
  }
  reversed.count_scanned(scanned);
}

/// Takes the least level out of `pending` if it is dense, and pulls it and any that were published.
template <class Step, class Label, class Entry>
void pull_dense_levels(Step& step, std::span<Label> labels, Buffer<Entry>& pending) {
  constexpr std::size_t dense_share = 12;
  const View graph = step.graph();
  std::set<Label> levels;
  for (const auto& [v, level] : step.inbox()) {
    if (graph.is_ghost(v) && (levels.empty() || *levels.begin() != level)) levels.insert(level);
  }
  // Blocks with slots are never dense for long, and one round of pushing costs them less.
  const bool may_start = graph.arcs().width == 0 && !step.directed();
  if (!may_start && levels.empty()) return;

  const auto drop = [&](const auto& unwanted) {
    pending.resize(static_cast<std::size_t>(
        std::remove_if(pending.begin(), pending.end(), unwanted) - pending.begin()));
  };
  drop([&](const Entry& entry) {
    return graph.is_ghost(entry.vertex) || labels[entry.vertex] != entry.label;
  });
  if (may_start && !pending.empty()) {
    const Label least = std::ranges::min(pending, {}, &Entry::label).label;
    std::size_t arcs = 0;
    if (static_cast<double>(least) <= step.horizon()) {
      for (const Entry& entry : pending)
        arcs += entry.label == least ? graph.degree(entry.vertex) : 0;
    }
    if (arcs > num_edges(graph) / dense_share + graph.size() / dense_share) {
      for (const Entry& entry : pending) {
        if (entry.label == least) step.publish(entry.vertex, least);
      }
      drop([&](const Entry& entry) { return entry.label == least; });
      levels.insert(least);
    }
  }
  for (const Label level : levels) pull_level(step.reversed(), labels, level, pending);
}

}  // namespace blockgraph::detail
