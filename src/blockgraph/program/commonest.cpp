#include "blockgraph/program/commonest.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "blockgraph/program/sweeps.hpp"
#include "blockgraph/support/wide_vectors.hpp"

namespace blockgraph {
namespace {

/// Counts one vertex's votes in a hash table that is only as large as its degree needs.
class Ballot {
 public:
  void open(std::size_t voters) {
    mask_ = std::bit_ceil(4 * voters) - 1;
    if (boxes_.size() <= mask_) boxes_.resize(mask_ + 1, {});
    if (++election_ == 0) std::ranges::fill(boxes_, Box{});
    election_ = std::max(election_, 1U);
    best_ = 0;
  }
  void vote(Id label, std::uint32_t votes) {
    std::size_t at = (rank(label) * 0x9e3779b97f4a7c15 >> 32) & mask_;
    while ((boxes_[at].election == election_) & (boxes_[at].label != label)) at = (at + 1) & mask_;
    votes += boxes_[at].votes * static_cast<std::uint32_t>(boxes_[at].election == election_);
    boxes_[at] = {election_, label, votes};
    best_ = std::max(best_, std::uint64_t{votes} << 32 | ~rank(label));
  }
  Id winner() const { return id_at(~static_cast<std::uint32_t>(best_)); }

 private:
  struct Box {
    std::uint32_t election = 0;  ///< A box of an earlier election counts as empty.
    Id label{};
    std::uint32_t votes = 0;
  };
  Buffer<Box> boxes_;
  std::size_t mask_ = 0;
  std::uint32_t election_ = 0;
  std::uint64_t best_ = 0;
};

using Eight = Lanes<std::uint32_t, 8>;

struct Election {
  Buffer<Id> voters;  ///< The labels, and then `no_id` for a spare slot.
  Buffer<Id> winners;
  Ballot ballot;
};

/// Compares all pairs of slots, for many vertices abreast. One with no slot in use gets `no_id`.
template <std::size_t Width>
void elect_by_slots(const View& graph, const Id* voters, Id* winners) {
  constexpr Vertex batch = 64;
  std::array<std::uint16_t, batch * Width> rows;
  std::array<std::array<std::uint32_t, batch>, Width> votes{};
  std::array<Id, batch> elected;
  for (Vertex first = 0, owned = graph.block().owned; first < owned; first += batch) {
    const Vertex count = std::min(batch, owned - first);
    copy_slots(graph, first, count, static_cast<std::uint16_t>(graph.size()), rows.data());
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t slot = 0; slot < Width; ++slot)
        votes[slot][i] = rank(voters[rows[i * Width + slot]]);
    }
    for (std::size_t i = 0; i < count; i += sizeof(Eight) / sizeof(Id)) {
      Eight labels[Width];
      for (std::size_t slot = 0; slot < Width; ++slot)
        std::memcpy(&labels[slot], &votes[slot][i], sizeof(Eight));
      Eight winner = ~Eight{};
      Eight most{};
#pragma GCC unroll 8
      for (std::size_t slot = 0; slot < Width; ++slot) {
        // Only a label's first slot counts all of its votes, which is enough.
        const Eight label = labels[slot];
        Eight seconders{};
#pragma GCC unroll 8
        for (std::size_t later = slot + 1; later < Width; ++later)
          seconders -= labels[later] == label;
        seconders &= label != rank(no_id);
        const Eight tied = seconders == most ? (label < winner ? label : winner) : winner;
        winner = seconders > most ? label : tied;
        most = seconders > most ? seconders : most;
      }
      std::memcpy(&elected[i], &winner, sizeof winner);
    }
    std::copy_n(elected.begin(), count, winners + first);
  }
}

WITH_WIDE_VECTORS void elect_low_degrees(const View& graph, const Id* voters, Id* winners) {
  graph.arcs().width == 4 ? elect_by_slots<4>(graph, voters, winners)
                          : elect_by_slots<8>(graph, voters, winners);
}

}  // namespace

std::span<const Id> commonest_labels(const BlockStep& step, std::span<const Id> labels) {
  const View graph = step.simple();
  const std::span<const std::uint8_t> ways = step.block().simple_ways;
  auto& work = step.scratch<Election>();
  work.winners.clear();
  work.winners.resize(graph.block().owned, no_id);
  if (graph.arcs().width != 0 && ways.empty()) {
    work.voters.clear();
    work.voters.append(labels);
    work.voters.push_back(no_id);
    elect_low_degrees(graph, work.voters.data(), work.winners.data());
  }
  Ballot ballot = std::move(work.ballot);  // A local one stays in registers.
  Id* const winners = work.winners.data();
  std::size_t balloted = 0;
  for (const Vertex v : graph.owned()) {
    if (winners[v] != no_id) continue;
    ballot.open(graph.degree(v));
    for (const Edge e : graph.edges_from(v))
      ballot.vote(labels[e.target], ways.empty() ? 1 : ways[e.index]);
    winners[v] = graph.degree(v) == 0 ? labels[v] : ballot.winner();
    balloted += graph.degree(v);
  }
  work.ballot = std::move(ballot);
  graph.count_scanned(num_edges(graph) - balloted);
  return work.winners;
}

}  // namespace blockgraph
