// The index's parts are the hubs, then offsets and labels by id for each way that the graph has.
#include "blocks/queries/hub_index.hpp"

#include <numeric>

#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

constexpr std::uint32_t group_size = 64;

struct Heard {
  std::uint64_t hubs = 0;
  std::vector<HubLabel> labels;
};

struct Wave {
  std::uint64_t hubs = 0;
  std::uint64_t shadowed = 0;  ///< Those with a shortest route here through another hub.
};

/// Searches from a group of hubs at once, with a bit for each. A round is a level.
struct HubSearch : Program<Heard, Wave> {
  static constexpr Needs needs{.in_edges = true};

  const BlockGraph& graph;
  std::span<const Id> hubs;  ///< Ascending.
  std::uint32_t group;
  Way way;

  static Wave combine(Wave a, Wave b) { return {a.hubs | b.hubs, a.shadowed | b.shadowed}; }

  Mail<Wave> start() const {
    Mail<Wave> mail;
    for (std::size_t i = group * group_size;
         i < std::min<std::size_t>(hubs.size(), (group + 1) * group_size); ++i) {
      mail.push_back({graph.address(hubs[i]), {std::uint64_t{1} << i % group_size}});
    }
    return mail;
  }

  void compute(Step& step) const {
    const View arcs = arcs_of(step, way);
    auto& next = step.scratch<Buffer<Wave>>();
    next.resize(std::max<std::size_t>(next.size(), arcs.size()), Wave{});
    std::vector<Vertex> reached;
    for (const auto& [v, wave] : step.inbox()) {
      Heard& heard = step.values()[v];
      const std::uint64_t fresh = wave.hubs & ~heard.hubs;
      if (fresh == 0) continue;
      heard.hubs |= fresh;
      const bool is_hub = std::ranges::binary_search(hubs, step.id(v));
      const std::uint64_t kept = is_hub ? fresh : fresh & ~wave.shadowed;
      if (kept != 0) heard.labels.push_back({kept, static_cast<Hops>(step.round()), group});
      const Wave onward{fresh, is_hub && step.round() > 0 ? fresh : fresh & wave.shadowed};
      for (const Vertex target : arcs.neighbours(v)) {
        if (next[target].hubs == 0) reached.push_back(target);
        next[target] = combine(next[target], onward);
      }
    }
    for (const Vertex v : reached) step.send(v, std::exchange(next[v], {}));
  }

  void report(Report<Heard>& /*out*/) const {}
};

/// Ties go to the least id.
std::vector<Id> highest_degrees(const Graph& graph, std::size_t count) {
  std::vector<std::uint32_t> degrees(graph.vertex_count());
  for (std::size_t row = 0; row < graph.edge_count(); ++row) {
    ++degrees[rank(graph.sources[row])];
    ++degrees[rank(graph.targets[row])];
  }
  std::vector<Id> ids(degrees.size());
  for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = id_at(i);
  const auto last = ids.begin() + static_cast<std::ptrdiff_t>(std::min(count, ids.size()));
  std::nth_element(ids.begin(), last, ids.end(), [&](Id a, Id b) {
    return std::pair{degrees[rank(b)], a} < std::pair{degrees[rank(a)], b};
  });
  std::sort(ids.begin(), last);
  return {ids.begin(), last};
}

void add_labels(QuerySetup& setup, std::span<const Id> hubs, Way way, Index& index) {
  const std::size_t vertices = setup.graph()->graph.vertex_count();
  Buffer<std::uint64_t> offsets{vertices + 1, 0};
  Buffer<HubLabel> labels;
  for (std::uint32_t group = 0; group * group_size < hubs.size(); ++group) {
    const Table result = setup.run(std::make_unique<TypedProgram<HubSearch>>(
        HubSearch{{}, *setup.graph(), hubs, group, opposite(way)}));
    const auto heard = result.values<Heard>();
    Buffer<HubLabel> merged;
    for (std::size_t v = 0, first = 0; v < vertices; ++v) {
      merged.append(std::span{labels}.subspan(first, offsets[v + 1] - first));
      merged.append(heard[v].labels);
      first = std::exchange(offsets[v + 1], merged.size());
    }
    labels = std::move(merged);
    const std::size_t bytes = index.bytes() + labels.size() * sizeof(HubLabel) + vertices * 8;
    if (static_cast<double>(bytes) > setup.index_memory) {
      throw UsageError{
          "the labels of " + counted(hubs.size(), "hub") + " need more than the " +
          byte_size(setup.index_memory) +
          " that an index may take. Lower --hubs, raise --index-memory, or use --method bibfs."};
    }
  }
  index.add(std::move(offsets));
  index.add(std::move(labels));
}

/// Calls `visit(hub, hops)`.
template <class Visit>
void for_each_hub(std::span<const HubLabel> labels, const Visit& visit) {
  for (const HubLabel& label : labels) {
    for (std::uint64_t left = label.hubs; left != 0; left &= left - 1) {
      visit(std::size_t{label.group} * group_size + std::countr_zero(left), label.hops);
    }
  }
}

}  // namespace

HubIndex::HubIndex(QuerySetup& setup, std::uint32_t hubs) : graph_{setup.graph()} {
  const bool directed = graph_->graph.directed();
  index_ = setup.index(key(hubs), [&] {
    Index index;
    const std::vector<Id> chosen = highest_degrees(graph_->table(), hubs);
    index.add(chosen);
    add_labels(setup, chosen, forwards, index);
    if (directed) add_labels(setup, chosen, backwards, index);
    return index;
  });

  const std::uint32_t vertices = graph_->graph.vertex_count();
  const auto chosen = index_.part<Id>(0);
  hubs_ = chosen.size();
  Index::require(hubs_ <= hubs);
  for (const Way way : both_ways) {
    const std::size_t part = directed && way == backwards ? 3 : 1;
    offsets_[way] = index_.part<std::uint64_t>(part);
    labels_[way] = index_.part<HubLabel>(part + 1);
    Index::require(offsets_[way].size() == vertices + std::size_t{1} &&
                   std::ranges::is_sorted(offsets_[way]) &&
                   offsets_[way].back() == labels_[way].size());
    Index::require(std::ranges::all_of(labels_[way], [&](const HubLabel& label) {
      return std::size_t{label.group} * group_size + std::bit_width(label.hubs) <= hubs_;
    }));
  }
  is_hub_.resize(vertices);
  between_.resize(hubs_ * hubs_, unreached<Hops>);
  for (std::size_t hub = 0; hub < hubs_; ++hub) {
    Index::require(rank(chosen[hub]) < vertices);
    is_hub_[graph_->positions[rank(chosen[hub])]] = true;
    for_each_hub(labels_of(chosen[hub], forwards),
                 [&](std::size_t other, Hops hops) { between_[hub * hubs_ + other] = hops; });
  }
}

Hops HubIndex::known_route(const Ends& ends) const {
  const auto labels = [&](Way way) {
    return labels_of(graph_->blocks[ends[way].block].ids[ends[way].vertex], way);
  };
  const auto arriving = labels(backwards);
  std::uint64_t best = unreached<Hops>;
  for_each_hub(labels(forwards), [&](std::size_t first, std::uint64_t before) {
    for_each_hub(arriving, [&](std::size_t last, Hops after) {
      best = std::min(best, before + between_[first * hubs_ + last] + after);
    });
  });
  return static_cast<Hops>(best);
}

}  // namespace blockgraph
