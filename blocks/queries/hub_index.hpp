// Hub2 labels, from Jin, Ruan, You and Wang: the distances between the vertices of highest degree,
// and from each vertex to those hubs that it reaches without passing another. They give the best
// route through any hub, so a search need only look for a shorter one that avoids them all.
#pragma once

#include "blocks/queries/levels.hpp"

namespace blockgraph {

/// Some hubs of one group of 64, all at the same distance from a vertex.
struct HubLabel {
  std::uint64_t hubs;
  Hops hops;
  std::uint32_t group;
};

class HubIndex : public NoGuide {
 public:
  static IndexKey key(std::uint32_t hubs) { return {"hub2", 1, std::to_string(hubs)}; }

  HubIndex(QuerySetup& setup, std::uint32_t hubs);

  Hops known_route(const Ends& ends) const;
  bool admits(const Ends& /*ends*/, Address at, Way /*way*/) const {
    return !is_hub_[graph_->starts[at.block] + at.vertex];
  }

 private:
  /// Forwards: from the vertex to hubs.
  std::span<const HubLabel> labels_of(Id id, Way way) const {
    return labels_[way].subspan(offsets_[way][rank(id)],
                                offsets_[way][rank(id) + 1] - offsets_[way][rank(id)]);
  }

  const BlockGraph* graph_;
  Index index_;
  std::array<std::span<const std::uint64_t>, 2> offsets_;
  std::array<std::span<const HubLabel>, 2> labels_;
  std::size_t hubs_;
  std::vector<Hops> between_;  ///< By the hub that a route leaves, and then the hub it arrives at.
  std::vector<bool> is_hub_;   ///< By position.
};

}  // namespace blockgraph
