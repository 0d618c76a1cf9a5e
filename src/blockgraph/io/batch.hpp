#pragma once

#include <vector>

#include "blockgraph/graph/name_pool.hpp"
#include "blockgraph/graph/weights.hpp"

namespace blockgraph {

inline constexpr std::size_t longest_id = 65536;

/// An attribute's place in the sink, if it is kept.
using ColumnIndex = std::optional<std::size_t>;

/// What one thread has read and not yet handed to the sink.
struct Batch {
  /// The first weight of a kind that some programs cannot use.
  struct Flaw {
    std::size_t edge;
    std::uint64_t line;
    std::string text;
  };

  NameColumn sources;
  NameColumn targets;
  WeightColumn weights;
  Buffer<std::uint32_t> two_way;  ///< The edges that are undirected by their own declaration.
  std::vector<NameColumn> edge_attributes;
  NameColumn vertices;
  std::vector<NameColumn> vertex_attributes;

  std::optional<Flaw> missing_weight;
  std::optional<Flaw> negative_weight;

  /// Throws a `BadRow` unless the text can be an id.
  static void check_id(std::string_view id) {
    if (id.empty() || id.size() > longest_id) refuse_id(id);
  }

  void add_edge(std::string_view source, std::string_view target) {
    check_id(source);
    check_id(target);
    sources.push(source);
    targets.push(target);
    ++edges_;
  }
  void add_edge(std::uint32_t source, std::uint32_t target) {
    sources.push_plain(source);
    targets.push_plain(target);
    ++edges_;
  }
  void add_vertex(std::string_view id) {
    check_id(id);
    vertices.push(id);
  }

  // These apply to the edge, or the vertex, that was added last.
  void set_weight(std::uint32_t number) {
    if (weighed_ + 1 != edges_) [[unlikely]] {
      if (weighed_ == edges_) return;
      weights.pad(edges_ - 1);
    }
    weights.push_small(number);
    weighed_ = edges_;
  }
  void set_weight(std::string_view text, std::uint64_t line, bool decimal_comma = false) {
    const std::uint32_t number = plain_number(text);
    number != not_plain ? set_weight(number) : set_other_weight(text, line, decimal_comma);
  }
  /// Gives one to each earlier edge that has no weight yet.
  void fill_weights_with_one() {
    for (; weighed_ + 1 < edges_; ++weighed_) weights.push_small(1);
  }
  void set_two_way() { two_way.push_back(static_cast<std::uint32_t>(edges_ - 1)); }
  void set_edge_attribute(ColumnIndex column, std::string_view text);
  void set_vertex_attribute(ColumnIndex column, std::string_view text);

  std::size_t edges() const { return edges_; }
  void clear();

 private:
  [[noreturn]] static void refuse_id(std::string_view id);
  void set_other_weight(std::string_view text, std::uint64_t line, bool decimal_comma);

  std::size_t edges_ = 0;
  std::size_t weighed_ = 0;
};

}  // namespace blockgraph
