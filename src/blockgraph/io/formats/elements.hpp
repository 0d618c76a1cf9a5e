// What GML and GraphML have in common: nodes and edges whose properties come by name, in any order.
#pragma once

#include <tsl/robin_map.h>

#include "blockgraph/io/edge_sink.hpp"

namespace blockgraph {

/// How deeply a document may nest.
inline constexpr std::size_t deepest_nesting = 256;

struct Element {
  std::uint64_t line = 0;
  std::string id;  ///< A node's id, or an edge's source.
  std::string target;
  bool two_way = false;
  std::vector<std::pair<std::string, std::string>> properties;
};

class ElementSink {
 public:
  ElementSink(Input& input, EdgeSink& sink) : input_{input}, sink_{sink} {}

  /// Chooses the weight among the names that edges are known to have. The first choice stands.
  void offer_weights(const std::vector<std::string>& names);

  void add_node(const Element& node);
  void add_edge(const Element& edge);
  void finish() { sink_.flush(batch_, input_); }

 private:
  template <class Add>
  void add(const Element& element, const char* kind, const Add& action);

  Input& input_;
  EdgeSink& sink_;
  Batch batch_;
  std::string weight_;
  tsl::robin_map<std::string, ColumnIndex> edge_columns_;
  tsl::robin_map<std::string, ColumnIndex> vertex_columns_;
};

}  // namespace blockgraph
