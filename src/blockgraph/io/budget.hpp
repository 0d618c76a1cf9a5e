#pragma once

#include <optional>
#include <string>

namespace blockgraph {

/// The size of a graph, known or expected.
struct GraphSize {
  double vertices = 0;
  double edges = 0;
  double extra_bytes = 0;  ///< Of names, weights and attributes.
};

/// Refuses a graph that is past the limits, or that would not fit in memory, before it is built.
class Budget {
 public:
  explicit Budget(std::optional<double> limit);

  /// `what` says where the size comes from, such as "big.gr declares". Ranks share the load.
  void check(const GraphSize& size, const std::string& what, unsigned ranks = 1) const;

 private:
  double room_;
};

}  // namespace blockgraph
