// An XML document's tree and words. An element is known by its id's rank, which follows document
// order, so its subtree is the elements from itself up to its `end`.
#pragma once

#include "blockgraph/program/query/setup.hpp"
#include "blocks/queries/text/word_index.hpp"

namespace blockgraph {

using Element = std::uint32_t;

class Document {
 public:
  /// Opens or builds the index. Throws an `InputError` unless the graph is a whole document.
  explicit Document(QuerySetup& setup);

  const WordIndex<Element>& words() const { return words_; }

  /// The root is its own parent.
  Element parent(Element element) const { return nodes_[element].parent; }
  Element end(Element element) const { return nodes_[element].end; }

  /// The child of `ancestor` that is, or holds, its descendant.
  Element child_towards(Element ancestor, Element descendant) const {
    while (parent(descendant) > ancestor) descendant = parent(descendant);
    return descendant;
  }

  std::string xpath(Element element) const;
  std::int64_t line(Element element) const;
  /// The start of the text inside it or, if there is none, of its attributes' values.
  std::string snippet(Element element) const;

 private:
  struct Node {
    Element parent = 0;
    Element end = 0;
    std::uint32_t position = 1;  ///< Among the siblings that have its tag.
  };

  Buffer<Node> build_tree(const Graph& graph) const;
  Index build_words() const;
  void append_content(Element element, Element last, std::string& out) const;

  Attribute tags_;
  Attribute lines_;
  Attribute values_;
  Attribute texts_;
  Attribute offsets_;
  WordIndex<Element> words_;
  std::span<const Node> nodes_;
};

}  // namespace blockgraph
