// Builds the boundary index on the workers. Its parts are, for each block, the rows forwards and
// backwards, and then the marks likewise; a backward part is empty where it would equal the forward
// one. With a table, a part for each block follows: for each block in turn, a tile of the distances
// from the one's boundary to the other's.
#pragma once

#include <numeric>

#include "blockgraph/program/lists.hpp"
#include "blockgraph/program/search.hpp"
#include "blocks/queries/boundary_plan.hpp"

namespace blockgraph {

/// An entry for "no route". Three entries can be added without overflow.
template <class Entry>
inline constexpr Entry far = std::numeric_limits<Entry>::max() / 4;

inline constexpr std::size_t parts_per_block = 4;

/// Where each block's boundary starts among all boundary vertices, and then their number.
inline std::vector<std::size_t> boundary_starts(const BlockGraph& graph) {
  std::vector<std::size_t> starts{0};
  for (const Block& block : graph.blocks) starts.push_back(starts.back() + block.boundary);
  return starts;
}

template <class Weight, class Distance>
struct Extend {
  Distance operator()(Distance distance, [[maybe_unused]] Weight weight) const {
    if constexpr (std::is_same_v<Weight, Unit>) {
      return distance + 1;
    } else {
      return distance + weight;
    }
  }
};

template <class Weight, class Distance, class Entry>
class BoundaryBuilder {
 public:
  BoundaryBuilder(QuerySetup& setup, const BoundaryPlan& plan) : setup_{setup}, plan_{plan} {}

  /// None if a distance is too great for an `Entry`.
  std::optional<Index> build() {
    const Needs needs{.weights = !std::is_same_v<Weight, Unit>, .in_edges = true};
    local_ = setup_.on_each_block(needs, [this](BlockStep& step) { return local_parts(step); });
    Index index;
    for (std::size_t block = 0; block < plan_.rows.size(); ++block) {
      if (overflowed(local_, block * local_part_count + parts_per_block + 1)) return std::nullopt;
      index.append(local_.slice(block * local_part_count, parts_per_block));
    }
    if (!plan_.has_table) return index;

    starts_ = boundary_starts(*setup_.graph());
    exits_ = make_lists<Exit>(starts_.back(), [&](const auto& add) {
      for (std::size_t block = 0; block < plan_.rows.size(); ++block) {
        for (const Exit& exit : local_.part<Exit>(block * local_part_count + parts_per_block))
          add(starts_[block] + exit.from, exit);
      }
    });
    const Index tiles =
        setup_.on_each_block(needs, [this](BlockStep& step) { return tiles_from(step.block()); });
    for (std::size_t block = 0; block < plan_.rows.size(); ++block) {
      if (overflowed(tiles, 2 * block + 1)) return std::nullopt;
      index.append(tiles.slice(2 * block, 1));
    }
    return index;
  }

 private:
  /// A block's own parts, its exits, and whether an entry overflowed.
  static constexpr std::size_t local_part_count = parts_per_block + 2;

  /// An edge that leaves a block.
  struct Exit {
    Distance length;
    Address to;
    Vertex from;
  };

  struct Narrowing {
    bool overflowed = false;

    Entry operator()(Distance distance) {
      if (distance == unreached<Distance>) return far<Entry>;
      overflowed |= distance >= far<Entry> / 3;
      return static_cast<Entry>(distance);
    }
    void add_verdict(Index& index) const { index.add(Bytes{overflowed ? 1U : 0U, 0}); }
  };
  static bool overflowed(const Index& index, std::size_t verdict) {
    return !index.part<char>(verdict).empty();
  }

  /// Road maps often list each road in both directions, and then one set of rows serves both ways.
  static bool is_symmetric(const BlockStep& step) {
    if (!step.directed()) return true;
    std::array<std::vector<std::pair<Vertex, Distance>>, 2> arcs;
    for (Vertex v = 0; v < step.block().owned; ++v) {
      for (const Way way : both_ways) {
        const View view = arcs_of(step, way);
        arcs[way].clear();
        for (const Edge e : view.edges_from(v)) {
          if (!view.is_ghost(e.target))
            arcs[way].emplace_back(e.target, lengths_in<Weight>(view)(e));
        }
        std::ranges::sort(arcs[way]);
      }
      if (arcs[forwards] != arcs[backwards]) return false;
    }
    return true;
  }

  Index local_parts(BlockStep& step) const {
    const Block& block = step.block();
    const std::size_t rows = plan_.rows[block.index];
    const bool symmetric = rows == 0 || is_symmetric(step);
    Index parts;
    Narrowing narrow;
    Buffer<Distance> distances{block.size()};
    std::vector<Vertex> boundary(rows == 0 ? 0 : block.boundary);
    std::ranges::iota(boundary, 0);
    for (const auto& columns :
         {boundary, plan_.has_table ? landmarks_of(step, distances) : std::vector<Vertex>{}}) {
      for (const Way way : both_ways) {
        Buffer<Entry> matrix{way == backwards && symmetric ? 0 : rows * columns.size()};
        for (std::size_t column = 0; column < columns.size() && !matrix.empty(); ++column) {
          search_from(step, columns[column], opposite(way), distances);
          for (std::size_t v = 0; v < rows; ++v)
            matrix[v * columns.size() + column] = narrow(distances[v]);
        }
        parts.add(std::move(matrix));
      }
    }
    Buffer<Exit> exits;
    const View graph = step.graph();
    for (Vertex v = 0; v < block.boundary && plan_.has_table; ++v) {
      for (const Edge e : graph.edges_from(v)) {
        if (graph.is_ghost(e.target))
          exits.push_back({lengths_in<Weight>(graph)(e), step.address(e.target), v});
      }
    }
    parts.add(std::move(exits));
    narrow.add_verdict(parts);
    return parts;
  }

  /// Each is the farthest from those before it. A block may be in pieces, so while they leave much
  /// of it unreached, the next is taken from there.
  static std::vector<Vertex> landmarks_of(BlockStep& step, std::span<Distance> distances) {
    const Vertex owned = step.block().owned;
    std::vector<Distance> nearest(owned, unreached<Distance>);
    std::vector<Vertex> landmarks;
    for (Vertex farthest = owned / 2; owned > 0 && landmarks.size() < landmarks_per_block;
         landmarks.push_back(farthest)) {
      search_from(step, farthest, forwards, distances);
      Distance greatest = 0;
      std::vector<Vertex> missed;
      for (Vertex v = 0; v < owned; ++v) {
        nearest[v] = std::min(nearest[v], distances[v]);
        if (nearest[v] == unreached<Distance>) {
          missed.push_back(v);
        } else if (nearest[v] > greatest) {
          std::tie(greatest, farthest) = std::pair{nearest[v], v};
        }
      }
      if (missed.size() > owned / landmarks_per_block) farthest = missed[missed.size() / 2];
    }
    return landmarks;
  }

  /// Without leaving the block.
  static void search_from(BlockStep& step, Vertex source, Way way, std::span<Distance> distances) {
    std::ranges::fill(distances, unreached<Distance>);
    Search<Distance> search{step, distances};
    search.offer(source, 0);
    search.template run<Weight>(arcs_of(step, way), Extend<Weight, Distance>{});
  }

  Index tiles_from(const Block& block) const {
    const std::size_t all = starts_.back();
    Buffer<Entry> tiles{block.boundary * all};
    std::vector<Distance> distances(all);
    Narrowing narrow;
    for (Vertex source = 0; source < block.boundary; ++source) {
      search_boundary({block.index, source}, distances);
      for (std::size_t other = 0; other + 1 < starts_.size(); ++other) {
        const std::size_t width = starts_[other + 1] - starts_[other];
        Entry* row = tiles.data() + starts_[other] * block.boundary + source * width;
        for (std::size_t i = 0; i < width; ++i) row[i] = narrow(distances[starts_[other] + i]);
      }
    }
    Index parts;
    parts.add(std::move(tiles));
    narrow.add_verdict(parts);
    return parts;
  }

  /// Dijkstra's method over cliques and exits. Only a vertex by which a route enters its block is
  /// queued: from any other, the clique has nothing shorter to offer.
  void search_boundary(Address source, std::span<Distance> distances) const {
    struct Entrance {
      Distance key;
      Address at;
    };
    std::ranges::fill(distances, unreached<Distance>);
    distances[starts_[source.block] + source.vertex] = 0;
    Nearest<Entrance> pending;
    for (pending.push({0, source}); !pending.empty();) {
      const auto [here, at] = pending.pop();
      const std::size_t first = starts_[at.block];
      const std::size_t width = starts_[at.block + 1] - first;
      if (here != distances[first + at.vertex]) continue;
      const Entry* row = local_.part<Entry>(at.block * local_part_count).data() + at.vertex * width;
      for (std::size_t i = 0; i < width; ++i) {
        const Distance there = here + row[i];
        if ((there >= distances[first + i] && i != at.vertex) || row[i] == far<Entry>) continue;
        distances[first + i] = there;
        for (const Exit& exit : exits_[first + i]) {
          Distance& known = distances[starts_[exit.to.block] + exit.to.vertex];
          if (there + exit.length < known) pending.push({known = there + exit.length, exit.to});
        }
      }
    }
  }

  QuerySetup& setup_;
  const BoundaryPlan& plan_;
  Index local_;
  std::vector<std::size_t> starts_;
  Lists<Exit> exits_;
};

}  // namespace blockgraph
