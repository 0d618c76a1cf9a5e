#pragma once

#include <concepts>

#include "blockgraph/graph/graph.hpp"
#include "blockgraph/graph/name_pool.hpp"

namespace blockgraph {

/// A vertex's name, written in code as a string or as an integer.
struct Name {
  std::string text;

  Name(const char* name) : text{name} {}
  Name(std::string name) : text{std::move(name)} {}
  Name(std::integral auto number) : text{std::to_string(number)} {}
  friend bool operator==(const Name&, const Name&) = default;
};

/// Builds a graph in memory.
class GraphBuilder {
 public:
  explicit GraphBuilder(Direction direction) : direction_{direction} {}

  /// Only isolated vertices need adding.
  GraphBuilder& add_vertex(const Name& name);
  GraphBuilder& add_edge(const Name& source, const Name& target);
  GraphBuilder& add_edge(const Name& source, const Name& target, double weight);

  /// Leaves the builder empty.
  Graph build();

 private:
  Direction direction_;
  NameColumn sources_;
  NameColumn targets_;
  NameColumn vertices_;
  WeightColumn weights_;
};

}  // namespace blockgraph
