#include "partitioners/multilevel/level.hpp"

#include "blockgraph/support/random.hpp"

namespace blockgraph {

Load Level::total_weight() const { return std::accumulate(weights.begin(), weights.end(), Load{}); }

Level finest_level(const Graph& graph) {
  const Id* sources = graph.sources.data();
  const Id* targets = graph.targets.data();
  auto arcs = group<std::uint32_t>(graph.vertex_count(), graph.edge_count(),
                                   [=](std::size_t row, auto&& emit) {
                                     if (sources[row] == targets[row]) return;
                                     emit(rank(sources[row]), rank(targets[row]));
                                     emit(rank(targets[row]), rank(sources[row]));
                                   });
  Level level{.offsets = std::move(arcs.offsets), .targets = std::move(arcs.items)};
  level.weights.resize(graph.vertex_count());
  parallel_each(level.size(), [&](std::size_t v) {
    level.weights[v] = {1, graph.directed() ? 0 : level.offsets[v + 1] - level.offsets[v]};
  });
  if (graph.directed() || level.targets.size() != 2 * graph.edge_count()) {
    for (std::size_t row = 0; row < graph.edge_count(); ++row)
      level.weights[rank(sources[row])].arcs +=
          graph.directed() || sources[row] == targets[row] ? 1 : 0;
  }
  return level;
}

void choose_constraints(Level& level) {
  const Load total = level.total_weight();
  double squares = 0;
  for (const Load load : level.weights) squares += static_cast<double>(load.arcs) * load.arcs;
  // Degrees are alike if their standard deviation is within half of their mean.
  const double arcs = total.arcs;
  if (squares * total.vertices > 1.25 * arcs * arcs || arcs + total.vertices > UINT32_MAX) return;
  for (Load& load : level.weights) load = {load.vertices + load.arcs, 0};
}

bool cuts_well(const Level& level) {
  constexpr int balls = 5;
  if (level.targets.empty()) return true;
  Random random{0};
  std::vector<bool> inside(level.size());
  int good = 0;
  for (int trial = 0; trial < balls; ++trial) {
    std::vector<std::uint32_t> ball{level.targets[random.below(level.targets.size())]};
    inside[ball[0]] = true;
    double arcs = 0;
    double leaving = 0;
    for (std::size_t i = 0; i < ball.size(); ++i) {
      level.each_arc(ball[i], [&](std::uint32_t v, std::uint32_t /*weight*/) {
        if (!inside[v] && ball.size() < small_block) {
          inside[v] = true;
          ball.push_back(v);
        }
        ++arcs;
        leaving += inside[v] ? 0 : 1;
      });
    }
    for (const std::uint32_t v : ball) inside[v] = false;
    good += leaving <= tolerable_cut * arcs ? 1 : 0;
  }
  return 2 * good > balls;
}

Level contract(const Level& level, Labels& clusters) {
  constexpr std::uint32_t unnumbered = UINT32_MAX;
  Labels numbers{level.size(), unnumbered};
  std::uint32_t count = 0;
  for (std::uint32_t& cluster : clusters) {
    if (numbers[cluster] == unnumbered) numbers[cluster] = count++;
    cluster = numbers[cluster];
  }
  const auto members = group<std::uint32_t>(count, level.size(), [&](std::size_t v, auto&& emit) {
    emit(clusters[v], static_cast<std::uint32_t>(v));
  });

  Level coarse{.offsets = {count + std::size_t{1}, 0}, .weights = {count, Load{}}};
  constexpr std::size_t most_parts = 64;
  const std::size_t part_count = std::min(most_parts, level.targets.size() / 65536 + 1);
  std::vector<Level> parts(part_count);
  Tallies{count}.share_out(part_count, [&](std::size_t index, Tally& tally) {
    Level part;
    for (std::size_t c = count * index / part_count; c < count * (index + 1) / part_count; ++c) {
      for (const std::uint32_t v : members[c]) {
        coarse.weights[c] += level.weights[v];
        level.each_arc(
            v, [&](std::uint32_t u, std::uint32_t weight) { tally.add(clusters[u], weight); });
      }
      tally.drain([&](std::uint32_t other, std::uint32_t weight) {
        if (other == c) return;
        part.targets.push_back(other);
        part.arc_weights.push_back(weight);
        ++coarse.offsets[c + 1];
      });
    }
    parts[index] = std::move(part);
  });
  std::partial_sum(coarse.offsets.begin(), coarse.offsets.end(), coarse.offsets.begin());
  coarse.targets.resize(coarse.offsets.back());
  coarse.arc_weights.resize(coarse.offsets.back());
  parallel_for(part_count, [&](std::size_t index, unsigned /*thread*/) {
    const Level part = std::move(parts[index]);
    const std::uint32_t first = coarse.offsets[count * index / part_count];
    std::ranges::copy(part.targets, coarse.targets.begin() + first);
    std::ranges::copy(part.arc_weights, coarse.arc_weights.begin() + first);
  });
  return coarse;
}

Level without_parallels(const Level& level) {
  Labels alone{level.size()};
  std::ranges::iota(alone, 0);
  return contract(level, alone);
}

}  // namespace blockgraph
