// The index of distances to and between block boundaries. boundary_plan.hpp says what it holds.
//
// Rows never leave their block, but the table's routes may go anywhere. A route that leaves its
// first block, even one that comes back, is therefore a row, then an entry of the table, then a
// row.
#pragma once

#include "blocks/queries/boundary_build.hpp"
#include "blocks/queries/min_plus.hpp"

namespace blockgraph {

/// Hides how wide the entries are.
template <class Distance>
class BoundaryIndex {
 public:
  virtual ~BoundaryIndex() = default;

  virtual bool has_table() const = 0;
  virtual bool has_clique(BlockIndex block) const = 0;

  /// From a boundary vertex to each of its block's, inside the block; or backwards, from each.
  virtual void read_clique(Address at, Way way, Buffer<Distance>& lengths) const = 0;

  // These need the table.

  /// The shortest route that meets a boundary.
  virtual Distance via_boundary(Address from, Address to) const = 0;
  /// No more than the shortest route that stays inside the block of both: the triangle inequality,
  /// with the block's landmarks.
  virtual Distance at_least(Address from, Address to) const = 0;
};

template <class Distance, class Entry>
class BoundaryEntries final : public BoundaryIndex<Distance> {
 public:
  BoundaryEntries(const BlockGraph& graph, const BoundaryPlan& plan, Index index)
      : index_{std::move(index)}, has_table_{plan.has_table}, starts_{boundary_starts(graph)} {
    for (const Block& block : graph.blocks) {
      Parts& parts = blocks_.emplace_back(Parts{block.boundary});
      for (const Way way : both_ways) {
        const auto part = [&](std::size_t first) {
          const auto stored = index_.part<Entry>(parts_per_block * block.index + first + way);
          return stored.empty() ? index_.part<Entry>(parts_per_block * block.index + first)
                                : stored;
        };
        parts.rows[way] = part(0);
        parts.marks[way] = part(2);
        Index::require(parts.marks[way].size() ==
                       (has_table_ ? block.owned * landmarks_per_block : 0));
        Index::require(parts.rows[way].size() == plan.rows[block.index] * parts.width);
      }
      if (!has_table_) continue;
      parts.tiles = index_.part<Entry>(parts_per_block * graph.blocks.size() + block.index);
      Index::require(parts.tiles.size() == parts.width * starts_.back());
    }
  }

  bool has_table() const override { return has_table_; }
  bool has_clique(BlockIndex block) const override {
    return !blocks_[block].rows[forwards].empty();
  }

  void read_clique(Address at, Way way, Buffer<Distance>& lengths) const override {
    lengths.resize(blocks_[at.block].width);
    std::ranges::transform(row(at, way), lengths.begin(), widened);
  }

  Distance via_boundary(Address from, Address to) const override {
    const Parts& parts = blocks_[from.block];
    const Entry* tile = parts.tiles.data() + starts_[to.block] * parts.width;
    return widened(least_through(row(from, forwards), tile, row(to, backwards), far<Entry>));
  }

  Distance at_least(Address from, Address to) const override {
    const auto marks = [&](Address at, Way way) {
      return blocks_[at.block].marks[way].subspan(at.vertex * landmarks_per_block,
                                                  landmarks_per_block);
    };
    return std::max(greatest_excess(marks(from, forwards), marks(to, forwards).data()),
                    greatest_excess(marks(to, backwards), marks(from, backwards).data()));
  }

 private:
  struct Parts {
    std::size_t width;
    std::array<std::span<const Entry>, 2> rows;
    std::array<std::span<const Entry>, 2> marks;
    std::span<const Entry> tiles;
  };

  static constexpr auto widened = [](Entry entry) -> Distance {
    return entry < far<Entry> ? entry : unreached<Distance>;
  };
  std::span<const Entry> row(Address at, Way way) const {
    const Parts& parts = blocks_[at.block];
    return parts.rows[way].subspan(at.vertex * parts.width, parts.width);
  }

  Index index_;
  bool has_table_;
  std::vector<std::size_t> starts_;
  std::vector<Parts> blocks_;
};

/// Chooses, builds or opens the index for lengths of one type.
template <class Weight, class Distance>
class BoundaryIndexer {
  static constexpr bool may_narrow = std::is_same_v<Distance, std::uint64_t>;
  using Narrow = std::conditional_t<may_narrow, std::uint32_t, Distance>;

 public:
  explicit BoundaryIndexer(QuerySetup& setup)
      : setup_{setup},
        narrow_{*setup.graph(), sizeof(Narrow), setup.index_memory},
        wide_{*setup.graph(), sizeof(Distance), setup.index_memory} {}

  /// Whether it is at hand, or would take less time to build than it saves.
  bool pays() const {
    const BlockGraph& graph = *setup_.graph();
    if (2 * narrow_.cliques <= graph.blocks.size() || graph.blocks.size() < 4) return false;
    const double searched = static_cast<double>(setup_.queries) * graph.graph.vertex_count() / 3;
    // A build's searches run over whole blocks, at several times the speed of a query's.
    return setup_.has_index(key()) || narrow_.work < 4 * searched;
  }

  /// Its last part is empty unless the entries are wide.
  std::shared_ptr<const BoundaryIndex<Distance>> open() const {
    const Index index = setup_.index(key(), [&] {
      auto built = BoundaryBuilder<Weight, Distance, Narrow>{setup_, narrow_}.build();
      const bool widens = !built && may_narrow;
      if (widens) built = BoundaryBuilder<Weight, Distance, Distance>{setup_, wide_}.build();
      if (!built) {
        throw InputError{
            "the distances are too great for the boundary index. Scale the weights down, or use "
            "--method bidijkstra."};
      }
      built->add(Bytes{widens ? 1U : 0U, 0});
      return *built;
    });
    const bool is_wide = !index.part<char>(index.size() - 1).empty();
    setup_.notes.push_back("the index holds " + (is_wide ? wide_ : narrow_).describe());
    const BlockGraph& graph = *setup_.graph();
    if (is_wide) return std::make_shared<BoundaryEntries<Distance, Distance>>(graph, wide_, index);
    return std::make_shared<BoundaryEntries<Distance, Narrow>>(graph, narrow_, index);
  }

 private:
  IndexKey key() const {
    return {std::is_same_v<Weight, Unit> ? "boundary-hops" : "boundary", 1,
            narrow_.signature() + "; if wide, " + wide_.signature()};
  }

  QuerySetup& setup_;
  BoundaryPlan narrow_;
  BoundaryPlan wide_;
};

}  // namespace blockgraph
