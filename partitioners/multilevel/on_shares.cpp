// Each rank has the arcs of a run of vertices, and the labels of all. Ranks propagate labels side
// by side, and tell each other their moves several times a sweep, so that neighbours on different
// ranks seldom move at once.
#include "partitioners/multilevel/on_shares.hpp"

#include "blockgraph/support/random.hpp"

namespace blockgraph {
namespace {

constexpr std::uint32_t turns_per_sweep = 4;
constexpr std::uint64_t least_clusters = 4000;
constexpr std::uint64_t clusters_per_block = 60;
constexpr std::uint64_t few_arcs = 100'000;
constexpr double allowed_imbalance = 1.03;

struct Arc {
  std::uint32_t from;
  std::uint32_t to;
};

/// One rank's vertices of a level. Its arcs lead to vertices of the whole level, and may be
/// parallel.
struct Slice {
  std::uint32_t total;
  std::uint32_t first;
  Level level;

  Slice(std::uint32_t vertices, const Ranks& ranks)
      : total{vertices}, first{static_cast<std::uint32_t>(ranks.start_of(ranks.rank, vertices))} {
    level.weights.resize(ranks.start_of(ranks.rank + 1, vertices) - first, Load{});
  }

  unsigned holder_of(std::uint32_t v, const Ranks& ranks) const {
    return static_cast<unsigned>(((v + std::uint64_t{1}) * ranks.size - 1) / total);
  }

  /// `weights` is by arc, or empty.
  void lay_out(const Buffer<Arc>& arcs, const Buffer<std::uint32_t>& weights) {
    level.offsets = group_into(
        level.size(), arcs.size(),
        [&](std::size_t i, auto&& emit) { emit(arcs[i].from - first, i); },
        [&](std::size_t count) {
          level.targets.resize(count);
          level.arc_weights.resize(weights.size());
        },
        [&](std::uint32_t slot, std::size_t i) {
          level.targets[slot] = arcs[i].to;
          if (!weights.empty()) level.arc_weights[slot] = weights[i];
        });
  }
};

class Splitter {
 public:
  Splitter(const PartitionRequest& request, SplitLevel split)
      : request_{request},
        ranks_{*request.ranks},
        split_{split},
        blocks_{block_count(request, true)} {}

  Assignment assign() {
    const Slice slice = finest_slice();
    total_weight_ = ranks_.sum(std::uint64_t{slice.level.total_weight().vertices});
    total_arcs_ = ranks_.sum(slice.level.targets.size());
    Labels labels = split(slice);
    return {blocks_, std::move(labels)};
  }

 private:
  Slice finest_slice() {
    const Graph& graph = request_.graph;
    Slice slice{graph.vertex_count(), ranks_};
    Buffer<Arc> arcs;
    ranks_.deal(
        graph.edge_count(),
        [&](std::size_t row, std::vector<Bytes>& batches) {
          const std::uint32_t u = rank(graph.sources[row]);
          const std::uint32_t v = rank(graph.targets[row]);
          if (u == v) return;
          encode(batches[slice.holder_of(u, ranks_)], Arc{u, v});
          encode(batches[slice.holder_of(v, ranks_)], Arc{v, u});
        },
        [&](unsigned /*from*/, Decoder& in) { arcs.push_back(in.read<Arc>()); });
    slice.lay_out(arcs, {});
    for (std::uint32_t v = 0; v < slice.level.size(); ++v)
      slice.level.weights[v] = {1 + slice.level.degree(v), 0};
    return slice;
  }

  Labels split(const Slice& slice, bool has_stalled = false) {
    const std::uint64_t goal = std::max(least_clusters, clusters_per_block * blocks_);
    const std::uint64_t arcs = ranks_.sum(slice.level.targets.size());
    if (has_stalled || slice.total <= 2 * goal ||
        arcs <= std::max(few_arcs, total_arcs_ / ranks_.size / 4))
      return split_on_one_rank(slice);
    Labels labels{slice.total};
    std::ranges::iota(labels, 0);
    const std::uint32_t clusters = find_clusters(slice, labels, total_weight_ / goal * 2);
    const Slice coarse = contract(slice, labels, clusters);
    // Coarser levels are split with only this rank's labels in memory.
    Labels own;
    own.append(std::span{labels}.subspan(slice.first, slice.level.size()));
    labels = {};
    const Labels parts = split(coarse, clusters > slice.total / 4 * 3);
    labels = of_all(slice, [&](std::size_t v) { return parts[own[v]]; });
    refine(slice, labels);
    return labels;
  }

  /// A number for every vertex of the level, of which each rank gives its own.
  template <class Number>
  Labels of_all(const Slice& slice, const Number& number) {
    constexpr std::uint32_t per_item = 4096;
    Labels all{slice.total};
    ranks_.share((slice.level.size() + per_item - 1) / per_item,
                 [&](std::size_t item, Bytes& out) {
                   const auto first = static_cast<std::uint32_t>(item) * per_item;
                   const std::uint32_t count = std::min(per_item, slice.level.size() - first);
                   encode(out, std::array{slice.first + first, count});
                   for (std::uint32_t v = first; v < first + count; ++v) encode(out, number(v));
                 },
                 [&](Decoder& in) {
                   const auto [first, count] = in.read<std::array<std::uint32_t, 2>>();
                   if (std::uint64_t{first} + count > all.size())
                     throw RunError{"ranks disagree on the size of a level"};
                   in.read_each<std::uint32_t>(std::span{all}.subspan(first, count));
                 });
    return all;
  }

  /// Leaves the clusters numbered from zero, and returns their count.
  std::uint32_t find_clusters(const Slice& slice, Labels& labels, std::uint64_t cap) {
    Labels loads = of_all(slice, [&](std::size_t v) { return weight_of(slice, v); });
    sweep(slice, labels, loads, cap, 1);
    std::uint32_t count = 0;
    for (std::uint32_t& load : loads) load = load > 0 ? count++ : 0;
    for (std::uint32_t& label : labels) label = loads[label];
    return count;
  }

  void refine(const Slice& slice, Labels& labels) {
    std::vector<std::uint32_t> own(blocks_);
    for (std::uint32_t v = 0; v < slice.level.size(); ++v)
      own[labels[slice.first + v]] += weight_of(slice, v);
    Buffer<std::uint32_t> loads{blocks_, 0};
    for (const auto& part : ranks_.gather(own))
      std::ranges::transform(loads, part, loads.begin(), std::plus{});
    const auto cap = static_cast<std::uint64_t>(allowed_imbalance *
                                                static_cast<double>(total_weight_) / blocks_);
    for (int pass = 0; pass < 2; ++pass) sweep(slice, labels, loads, cap, ranks_.size);
  }

  static std::uint32_t weight_of(const Slice& slice, std::size_t v) {
    return slice.level.weights[v].vertices;
  }

  /// Each vertex takes the label that it is tied to most strongly, if that has room. A rank counts
  /// its own moves `caution` times, since as many ranks may be filling the same label.
  void sweep(const Slice& slice, Labels& labels, Buffer<std::uint32_t>& loads, std::uint64_t cap,
             std::uint32_t caution) {
    struct Move {
      std::uint32_t vertex;
      std::uint32_t label;
      std::uint32_t weight;
    };
    Tally tally{loads.size()};
    Buffer<Move> moves;
    const auto apply = [&](const Move& move) {
      loads[std::exchange(labels[move.vertex], move.label)] -= move.weight;
      loads[move.label] += move.weight;
    };
    const std::uint64_t salt = scramble(request_.seed + ++sweeps_);
    for (std::uint32_t turn = 0; turn < turns_per_sweep; ++turn, moves.clear()) {
      for (std::uint32_t v = 0; v < slice.level.size(); ++v) {
        const std::uint64_t chance = scramble(salt + slice.first + v);
        if ((chance >> 32) % turns_per_sweep != turn) continue;
        const std::uint32_t own = labels[slice.first + v];
        const std::uint64_t weight = weight_of(slice, v);
        slice.level.each_arc(
            v, [&](std::uint32_t u, std::uint32_t tie) { tally.add(labels[u], tie); });
        const auto score = [&](std::uint32_t label, std::uint32_t tie) {
          return std::pair{tie, static_cast<std::uint32_t>(label ^ chance)};
        };
        auto best = score(own, loads[own] > cap ? 0 : tally.of(own));
        tally.drain([&](std::uint32_t label, std::uint32_t tie) {
          if (loads[label] + weight * caution <= cap) best = std::max(best, score(label, tie));
        });
        const Move move{slice.first + v, static_cast<std::uint32_t>(best.second ^ chance),
                        weight_of(slice, v)};
        if (move.label == own) continue;
        apply(move);
        loads[move.label] += move.weight * (caution - 1);
        moves.push_back(move);
      }
      for (const Move& move : moves) loads[move.label] -= move.weight * (caution - 1);
      // A rank's own moves come back to it, and then change nothing.
      ranks_.share(
          moves.size(), [&](std::size_t i, Bytes& out) { encode(out, moves[i]); },
          [&](Decoder& in) { apply(in.read<Move>()); });
    }
  }

  Slice contract(const Slice& slice, const Labels& labels, std::uint32_t clusters) {
    auto members =
        group<std::uint32_t>(clusters, slice.level.size(), [&](std::size_t v, auto&& emit) {
          emit(labels[slice.first + v], static_cast<std::uint32_t>(v));
        });
    Slice coarse{clusters, ranks_};
    Tally tally{clusters};
    Buffer<Arc> ties;  // A neighbour, and a weight.
    Buffer<Arc> arcs;
    Buffer<std::uint32_t> weights;
    ranks_.deal(
        clusters,
        [&](std::size_t index, std::vector<Bytes>& batches) {
          const auto cluster = static_cast<std::uint32_t>(index);
          if (members[cluster].empty()) return;
          Load load;
          for (const std::uint32_t v : members[cluster]) {
            load += slice.level.weights[v];
            slice.level.each_arc(
                v, [&](std::uint32_t u, std::uint32_t tie) { tally.add(labels[u], tie); });
          }
          ties.clear();
          tally.drain([&](std::uint32_t other, std::uint32_t tie) {
            if (other != cluster) ties.push_back({other, tie});
          });
          encode(batches[coarse.holder_of(cluster, ranks_)], std::tie(cluster, load, ties));
        },
        [&](unsigned /*from*/, Decoder& in) {
          const auto cluster = in.read<std::uint32_t>();
          coarse.level.weights[cluster - coarse.first] += in.read<Load>();
          in.read(ties);
          for (const auto [other, tie] : ties) {
            arcs.push_back({cluster, other});
            weights.push_back(tie);
          }
        });
    members = {};
    tally = Tally{0};
    coarse.lay_out(arcs, weights);
    return coarse;
  }

  Labels split_on_one_rank(const Slice& slice) {
    std::vector<Bytes> batches(ranks_.size);
    encode(batches[0], slice.level);
    ranks_.exchange(batches);
    Labels labels;
    if (ranks_.rank == 0) {
      Level level{.offsets = {1, 0}};
      for (Bytes& batch : batches) append(level, Decoder{std::exchange(batch, {})}.read<Level>());
      level = without_parallels(level);
      labels = split_(level, blocks_, request_.seed);
      if (blocks_ != block_count(request_, false) && !cuts_well(level, labels))
        labels = split_(level, blocks_ = block_count(request_, false), request_.seed);
    }
    blocks_ = ranks_.broadcast(0, blocks_);
    return ranks_.broadcast(0, labels);
  }

  static void append(Level& level, const Level& more) {
    const std::uint32_t start = level.offsets.back();
    for (std::uint32_t v = 0; v < more.size(); ++v)
      level.offsets.push_back(start + more.offsets[v + 1]);
    level.targets.append(more.targets);
    level.arc_weights.append(more.arc_weights);
    level.weights.append(more.weights);
  }

  bool cuts_well(const Level& level, const Labels& blocks) const {
    double cut = 0;
    for (std::uint32_t v = 0; v < level.size(); ++v)
      level.each_arc(
          v, [&](std::uint32_t u, std::uint32_t tie) { cut += blocks[u] != blocks[v] ? tie : 0; });
    return cut <= tolerable_cut * static_cast<double>(total_arcs_);
  }

  const PartitionRequest& request_;
  Ranks& ranks_;
  SplitLevel split_;
  BlockIndex blocks_;
  std::uint64_t total_weight_ = 0;
  std::uint64_t total_arcs_ = 0;
  std::uint64_t sweeps_ = 0;
};

}  // namespace

Assignment split_shares(const PartitionRequest& request, SplitLevel split) {
  return Splitter{request, split}.assign();
}

}  // namespace blockgraph
