#include "blockgraph/io/formats/elements.hpp"

#include <fmt/core.h>

#include "blockgraph/io/formats/column_names.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {

void ElementSink::offer_weights(const std::vector<std::string>& names) {
  if (!weight_.empty()) return;
  if (const auto chosen = weight_column(names, sink_.options().weight)) {
    weight_ = names[*chosen];
    sink_.name_weight(weight_);
  }
}

template <class Add>
void ElementSink::add(const Element& element, const char* kind, const Add& action) {
  try {
    action();
  } catch (const BadRow& bad) {
    const std::string message =
        fmt::format("{}:{}: in this {}, {}", input_.name(), element.line, kind, bad.problem);
    if (!sink_.options().skip_bad_rows) throw InputError{message};
    sink_.skip_row(message);
  }
  sink_.flush(batch_, input_, false);
}

void ElementSink::add_node(const Element& node) {
  add(node, "node", [&] {
    batch_.add_vertex(node.id);
    for (const auto& [name, value] : node.properties) {
      if (!vertex_columns_.contains(name))
        vertex_columns_[name] = sink_.vertex_column(attribute_name(name));
      batch_.set_vertex_attribute(vertex_columns_[name], value);
    }
  });
}

void ElementSink::add_edge(const Element& edge) {
  add(edge, "edge", [&] {
    batch_.add_edge(edge.id, edge.target);
    if (edge.two_way) batch_.set_two_way();
    for (const auto& [name, value] : edge.properties) {
      if (!edge_columns_.contains(name))
        edge_columns_[name] = sink_.edge_column(attribute_name(name));
      batch_.set_edge_attribute(edge_columns_[name], value);
      if (same_letters(name, weight_)) batch_.set_weight(value, edge.line);
    }
    if (!weight_.empty()) batch_.set_weight("", edge.line);  // Only if it has none yet.
  });
}

}  // namespace blockgraph
