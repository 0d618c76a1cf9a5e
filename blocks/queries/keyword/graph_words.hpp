// Where words stand in a graph: in ids, attributes, literals and the labels of edges.
#pragma once

#include "blockgraph/program/query/setup.hpp"
#include "blocks/queries/text/word_index.hpp"

namespace blockgraph {

/// What matches a word, and how far it is from some vertex. The lesser is the better.
struct Match {
  std::uint32_t hops = UINT32_MAX;
  std::uint32_t item =
      0;  ///< Literals come first, by subject and then by text; then vertices, by id.

  bool exists() const { return hops != UINT32_MAX; }
  friend auto operator<=>(const Match&, const Match&) = default;
};

/// The best match that a vertex has without asking a neighbour.
struct Seed {
  std::uint32_t position;  ///< The vertex's, among those of all blocks in turn.
  Match match;

  friend auto operator<=>(const Seed&, const Seed&) = default;
};

/// Each block's seeds for a word are one slice of that word's list.
class GraphWords {
 public:
  /// Opens or builds the index.
  explicit GraphWords(QuerySetup& setup);

  const Vocabulary& vocabulary() const { return seeds_; }

  /// One vertex of each block that has seeds for the word.
  std::vector<Address> holders(Word word) const;
  std::span<const Seed> seeds(Word word, BlockIndex block) const;
  Vertex vertex_of(const Seed& seed, BlockIndex block) const {
    return seed.position - graph_->starts[block];
  }

  /// A vertex, or a literal's text.
  Cell describe(const Match& match) const;

 private:
  /// A line of the attribute that holds a subject's literals.
  struct Literal {
    std::uint32_t code;
    std::uint32_t offset;
  };
  class Builder;

  const BlockGraph* graph_;
  const Attribute* literal_lines_ = nullptr;
  WordIndex<Seed> seeds_;
  std::span<const Literal> literals_;
};

}  // namespace blockgraph
