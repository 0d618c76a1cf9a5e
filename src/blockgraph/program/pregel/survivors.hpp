#pragma once

#include "blockgraph/graph/table.hpp"

namespace blockgraph::pregel {

/// The vertices that are left when a run that mutates is over, which are the rows of its result.
/// New vertices are numbered on from the greatest id if ids are integers, and else called `new-N`.
class Survivors {
 public:
  Survivors(Names loaded, std::vector<Id> present);

  const Names& names() const { return known_->names; }
  std::uint32_t place(Id present) const;

  /// The table, with the run's ids in its cells and facts turned into those of `names()`.
  Table translated(Table table) const;

 private:
  struct Known {
    Names loaded;
    std::vector<Id> present;  ///< Ascending.
    std::vector<std::uint32_t> places;
    Names names;
  };
  std::shared_ptr<const Known> known_;
};

}  // namespace blockgraph::pregel
