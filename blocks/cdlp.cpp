// Community detection by label propagation, as LDBC Graphalytics defines it. Every vertex starts
// with its own id and, in each synchronous iteration, takes its neighbours' commonest label. Ties
// go to the least label, and a vertex with no neighbour keeps its own. In a directed graph a
// neighbour both ways counts twice. Loops and parallel edges are ignored.
//
// An iteration is a round. Only labels that change are published, and a settled block sleeps.
#include <bit>

#include "blockgraph/program.hpp"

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

struct Cdlp : Program<Id> {
  static constexpr Needs needs{.simple = true};

  std::uint64_t iterations;
  explicit Cdlp(Params& p)
      : iterations(p.integer("iterations", "how many times to update the labels", 10, {0})) {}

  void compute(Step& step) const {
    const View graph = step.simple();
    const auto labels = step.values();
    const auto ways = step.block().simple_ways;
    if (step.round() == 0) std::ranges::copy(step.block().ids, labels.begin());
    if (iterations == 0) return;
    for (const auto [ghost, label] : step.inbox()) labels[ghost] = label;

    auto& next = step.scratch<Buffer<Id>>();
    next.resize(step.block().owned);
    Ballot ballot = std::move(step.scratch<Ballot>());
    for (const Vertex v : graph.owned()) {
      ballot.open(graph.degree(v));
      for (const Edge e : graph.edges_from(v))
        ballot.vote(labels[e.target], ways.empty() ? 1 : ways[e.index]);
      next[v] = graph.degree(v) == 0 ? labels[v] : ballot.winner();
    }
    step.scratch<Ballot>() = std::move(ballot);

    if (step.round() + 1 < iterations && !std::ranges::equal(next, labels.first(next.size()))) {
      for (const Vertex v : graph.boundary()) {
        if (next[v] != labels[v]) step.publish(v, next[v]);
      }
      step.again();
    }
    std::ranges::copy(next, labels.begin());
  }

  void report(Report<Id>& out) const { out.groups("community", "communities"); }
};

const auto registered = register_program<Cdlp>("cdlp", "communities, by label propagation");

}  // namespace
}  // namespace blockgraph
