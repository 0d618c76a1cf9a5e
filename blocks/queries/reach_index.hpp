// Reachability labels. Strong components are condensed into an acyclic graph, on which queries then
// run. Each component has a level, which rises along every edge; the span of its subtree in one
// depth-first forest, all of which it reaches; and a span that holds everything it reaches.
#pragma once

#include "blocks/queries/levels.hpp"

namespace blockgraph {

struct ReachLabel {
  std::uint32_t level = 0;
  std::uint32_t least_below = 0;    ///< The least `order` in its subtree.
  std::uint32_t least_reached = 0;  ///< The least `order` of all that it reaches.
  std::uint32_t order = 0;          ///< In which the depth-first search finished with it.

  bool surely_reaches(const ReachLabel& other) const {
    return least_below <= other.order && other.order <= order;
  }
  /// For another component than this one.
  bool may_reach(const ReachLabel& other) const {
    return level < other.level && least_reached <= other.least_reached && other.order <= order;
  }
};

class ReachIndex : public NoGuide {
 public:
  static IndexKey key() { return {"reach", 1, ""}; }

  explicit ReachIndex(QuerySetup& setup);

  Ends read(const Question& question) const {
    const auto end = [&](std::size_t word) {
      return condensed_->address(components_[rank(question.id(word))]);
    };
    return {end(0), end(1)};
  }
  bool admits(const Ends& ends, Address at, Way way) const {
    return way == forwards ? label(at).may_reach(label(ends[backwards]))
                           : label(ends[forwards]).may_reach(label(at));
  }
  bool proves(const Ends& ends, Address at, Way way) const {
    return way == forwards ? label(at).surely_reaches(label(ends[backwards]))
                           : label(ends[forwards]).surely_reaches(label(at));
  }

 private:
  const ReachLabel& label(Address at) const {
    return labels_[rank(condensed_->blocks[at.block].ids[at.vertex])];
  }

  Index index_;
  std::span<const Id> components_;  ///< Each vertex's id in the condensed graph.
  std::span<const ReachLabel> labels_;
  std::shared_ptr<BlockGraph> condensed_;
};

}  // namespace blockgraph
