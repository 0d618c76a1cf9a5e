#include "blockgraph/graph/route_rows.hpp"

namespace blockgraph {
namespace {

class Router {
 public:
  Router(const Graph& share, const Assignment& assignment, Ranks& ranks) : ranks_{ranks} {
    std::vector<std::uint16_t> holders(assignment.blocks);
    for (BlockIndex block = 0; block < assignment.blocks; ++block)
      holders[block] = static_cast<std::uint16_t>(ranks.holder_of(block));
    std::vector<std::size_t> counts(ranks.size);
    destinations_.resize(share.sources.size());
    for (std::size_t row = 0; row < destinations_.size(); ++row) {
      const auto holder = [&](Id id) { return holders[assignment.block_of[rank(id)]]; };
      destinations_[row] = {holder(share.sources[row]), holder(share.targets[row])};
      each_destination(row, [&](unsigned to) { ++counts[to]; });
    }
    for (const auto& sent : ranks.gather(counts))
      starts_.push_back(starts_.back() + sent.at(ranks.rank));
  }

  /// Routes one column of the table, as `To`.
  template <class To, class From>
  Array<To> route(const Array<From>& column) {
    Buffer<To> routed{starts_.back()};
    std::vector<std::size_t> next = starts_;
    constexpr std::size_t rows_per_item = 1024;
    ranks_.deal(
        (column.size() + rows_per_item - 1) / rows_per_item,
        [&](std::size_t item, std::vector<Bytes>& batches) {
          const std::size_t first = item * rows_per_item;
          for (std::size_t row = first; row < std::min(column.size(), first + rows_per_item); ++row)
            each_destination(
                row, [&](unsigned to) { encode(batches[to], static_cast<To>(column[row])); });
        },
        [&](unsigned from, Decoder& in) {
          while (!in.done() && next[from] < starts_[from + 1]) in.read(routed[next[from]++]);
          if (!in.done()) throw RunError{"a rank sent more edges than it announced"};
        });
    return routed;
  }

 private:
  template <class Visit>
  void each_destination(std::size_t row, const Visit& visit) const {
    const auto [first, second] = destinations_[row];
    visit(first);
    if (second != first) visit(second);
  }

  Ranks& ranks_;
  Buffer<std::array<std::uint16_t, 2>> destinations_;
  std::vector<std::size_t> starts_{0};  ///< Of each sender's rows.
};

}  // namespace

void route_rows(Graph& share, const Assignment& assignment, Ranks& ranks) {
  Router router{share, assignment, ranks};
  share.sources = router.route<Id>(share.sources);
  share.targets = router.route<Id>(share.targets);
  for (Attribute& attribute : share.edge_attributes)
    attribute.codes = router.route<std::uint32_t>(attribute.codes);
  share.first_missing_weight = share.first_negative_weight = {};
  share.mirrors.reset();
  if (!share.weighted()) return;
  const std::size_t widest = std::ranges::max(ranks.gather(share.weights.index()));
  share.weights = std::visit(
      [&](const auto& own) -> Weights {
        if (widest == 0) return router.route<std::uint32_t>(own);
        return widest == 1 ? Weights{router.route<std::int64_t>(own)} : router.route<double>(own);
      },
      share.weights);
}

}  // namespace blockgraph
