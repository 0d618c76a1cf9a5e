#include "blockgraph/io/batch.hpp"

#include <cmath>

#include <fmt/core.h>

#include "blockgraph/graph/attribute.hpp"
#include "blockgraph/io/tokenizer.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

/// If a row gives an attribute twice, the first value stands.
void set_attribute(std::vector<NameColumn>& columns, ColumnIndex index, std::size_t rows,
                   std::string_view text) {
  if (!index || text.empty()) return;
  if (columns.size() <= *index) columns.resize(*index + 1);
  NameColumn& column = columns[*index];
  if (column.size() == rows) return;
  column.pad(rows - 1);
  column.push(text);
}

}  // namespace

void Batch::refuse_id(std::string_view id) {
  if (id.empty()) {
    throw BadRow{
        "an id is empty, and empty ids would join unrelated rows. Fill it in, or delete the row."};
  }
  throw BadRow{
      fmt::format("an id has {} bytes, but the limit is {}. Check the separator and the quotes.",
                  id.size(), longest_id)};
}

void Batch::set_other_weight(std::string_view text, std::uint64_t line, bool decimal_comma) {
  if (weighed_ == edges_) return;
  weights.pad(edges_ - 1);
  weighed_ = edges_;
  text = trimmed(text);
  const double weight =
      decimal_comma ? weights.push_text(with_decimal_point(text)) : weights.push_text(text);
  if (weight >= 0) return;
  auto& flaw = std::isnan(weight) ? missing_weight : negative_weight;
  if (!flaw) flaw = {edges_ - 1, line, std::string{text}};
}

void Batch::set_edge_attribute(ColumnIndex column, std::string_view text) {
  set_attribute(edge_attributes, column, edges_, text);
}

void Batch::set_vertex_attribute(ColumnIndex column, std::string_view text) {
  set_attribute(vertex_attributes, column, vertices.size(), text);
}

void Batch::clear() {
  for (NameColumn* column : {&sources, &targets, &vertices}) column->clear();
  for (NameColumn& column : edge_attributes) column.clear();
  for (NameColumn& column : vertex_attributes) column.clear();
  weights.clear();
  two_way.clear();
  missing_weight.reset();
  negative_weight.reset();
  edges_ = weighed_ = 0;
}

}  // namespace blockgraph
