#include "blockgraph/study/sample.hpp"

#include <ranges>

#include "blockgraph/support/random.hpp"

namespace blockgraph {
namespace {

constexpr std::uint32_t not_reached = UINT32_MAX;

/// Long enough to keep neighbours together where ids follow the graph, as a crawl's do.
constexpr std::uint32_t run_length = 128;

}  // namespace

Neighbours neighbours_of(const Graph& graph) {
  return group<std::uint32_t>(graph.vertex_count(), graph.edge_count(),
                              [&](std::size_t row, auto&& emit) {
                                emit(rank(graph.sources[row]), rank(graph.targets[row]));
                                emit(rank(graph.targets[row]), rank(graph.sources[row]));
                              });
}

std::uint32_t busiest_vertex(const Neighbours& neighbours) {
  return std::ranges::max(std::views::iota(0U, static_cast<std::uint32_t>(neighbours.size())), {},
                          [&](std::uint32_t v) { return neighbours[v].size(); });
}

Walk walk_from(const Neighbours& neighbours, const std::vector<std::uint32_t>& roots) {
  Walk walk{.hops = std::vector(neighbours.size(), not_reached)};
  const auto reach = [&](std::uint32_t v, std::uint32_t hops) {
    if (walk.hops[v] != not_reached) return;
    walk.hops[v] = hops;
    walk.order.push_back(v);
  };
  for (const std::uint32_t root : roots) reach(root, 0);
  for (std::size_t next = 0; next < walk.order.size();) {
    const std::uint32_t from = walk.order[next++];
    for (const std::uint32_t v : neighbours[from]) reach(v, walk.hops[from] + 1);
  }
  return walk;
}

Sampler::Sampler(const Graph& graph, const std::vector<std::uint32_t>& roots)
    : graph_{graph}, roots_{roots.size()} {
  const std::uint32_t count = graph.vertex_count();
  const Neighbours neighbours = neighbours_of(graph);
  const Walk walk =
      walk_from(neighbours, roots.empty() ? std::vector{busiest_vertex(neighbours)} : roots);
  is_small_world_ = walk.hops[walk.order[walk.order.size() / 2]] <= std::log2(count);

  std::vector<bool> joined(count);
  const auto join = [&](std::uint32_t v) {
    if (joined[v]) return;
    joined[v] = true;
    order_.push_back(v);
    ends_.push_back((ends_.empty() ? 0 : ends_.back()) + neighbours[v].size());
  };
  std::ranges::for_each(is_small_world_ ? roots : walk.order, join);
  std::vector<std::uint32_t> runs;
  for (std::uint32_t first = 0; first < count; first += run_length) runs.push_back(first);
  Random{1}.shuffle(runs);
  for (const std::uint32_t first : runs) {
    for (std::uint32_t v = first; v < std::min(first + run_length, count); ++v) join(v);
  }
}

Graph Sampler::sample(double share) const {
  const auto last = std::ranges::lower_bound(
      ends_, static_cast<std::uint64_t>(share * static_cast<double>(ends_.back())));
  const auto count =
      std::min(std::max<std::size_t>(last - ends_.begin() + 1, roots_), order_.size());
  std::vector<std::uint32_t> vertices{order_.data(), order_.data() + count};
  std::ranges::sort(vertices);
  std::vector<bool> inside(graph_.vertex_count());
  for (const std::uint32_t v : vertices) inside[v] = true;

  std::vector<Id> entered;
  for (std::size_t row = 0; is_small_world_ && row < graph_.edge_count(); ++row) {
    if (!inside[rank(graph_.sources[row])] && inside[rank(graph_.targets[row])])
      entered.push_back(graph_.targets[row]);
  }
  Random random{1};
  std::vector<std::uint32_t> rows;
  Buffer<Id> targets;
  for (std::uint32_t row = 0; row < graph_.edge_count(); ++row) {
    const bool stays = inside[rank(graph_.targets[row])];
    if (!inside[rank(graph_.sources[row])] || (!stays && entered.empty())) continue;
    rows.push_back(row);
    targets.push_back(stays ? graph_.targets[row] : entered[random.below(entered.size())]);
  }
  Graph sample = graph_;
  select_edges(sample, rows);
  sample.targets = Array<Id>{std::move(targets)};
  sample.simplified &= entered.empty();
  select_vertices(sample, vertices);
  return sample;
}

}  // namespace blockgraph
