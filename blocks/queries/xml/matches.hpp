// What the subtrees of a document hold of one query's words. Every question is a few binary
// searches in their lists, so a common word costs no more than the rarest one.
#pragma once

#include <set>

#include <boost/container/static_vector.hpp>

#include "blocks/queries/xml/document.hpp"

namespace blockgraph {

/// An element is *full* if its subtree holds every word.
class Matches {
  using List = std::span<const Element>;
  using Mask = std::uint64_t;

 public:
  Matches(const Document& document, const Keywords& keywords) : document_{document} {
    for (const Word word : keywords.words) lists_.push_back(document.words()[word]);
    std::ranges::sort(lists_, {}, &List::size);
  }

  List rarest() const { return lists_.empty() ? List{} : lists_[0]; }

  /// The lowest full element at or above a match of the rarest word.
  Element lowest_full(Element match) const {
    for (const List list : others()) {
      const auto next = std::ranges::lower_bound(list, match);
      while (match != 0 && (next == list.end() || *next >= document_.end(match)) &&
             (next == list.begin() || next[-1] < match))
        match = document_.parent(match);
    }
    return match;
  }

  /// These two take a full element. A full child holds the rarest word, so only those are tried.
  bool is_slca(Element element) const {
    return !any_child(element, rarest(), [&](Element child) { return is_full(child); });
  }

  /// The rarest word is taken to stand outside the full children, as `lowest_full` ensures.
  bool is_elca(Element element) const {
    return std::ranges::all_of(others(), [&](List list) {
      return std::ranges::binary_search(list, element) ||
             any_child(element, list, [&](Element child) { return !is_full(child); });
    });
  }

  /// The children that hold some words, unless a sibling holds those and more.
  std::vector<Element> best_children(Element element) const {
    std::vector<std::pair<Element, Mask>> holders;
    for (std::size_t i = 0; i < lists_.size(); ++i) {
      any_child(element, lists_[i], [&](Element child) {
        holders.emplace_back(child, Mask{1} << i);
        return false;
      });
    }
    std::sort(holders.begin(), holders.end());
    std::vector<Element> children;
    std::vector<Mask> masks;
    for (const auto& [child, bit] : holders) {
      if (children.empty() || children.back() != child) {
        children.push_back(child);
        masks.push_back(0);
      }
      masks.back() |= bit;
    }
    const std::set<Mask> distinct{masks.begin(), masks.end()};
    std::vector<Element> best;
    for (std::size_t i = 0; i < children.size(); ++i) {
      if (std::none_of(distinct.upper_bound(masks[i]), distinct.end(),
                       [&](Mask more) { return (more & masks[i]) == masks[i]; }))
        best.push_back(children[i]);
    }
    return best;
  }

 private:
  std::span<const List> others() const { return {lists_.data() + 1, lists_.size() - 1}; }

  bool is_full(Element element) const {
    return std::ranges::all_of(lists_, [&](List list) {
      const auto first = std::ranges::lower_bound(list, element);
      return first != list.end() && *first < document_.end(element);
    });
  }

  /// Tries each child whose subtree has a match in the list.
  template <class Test>
  bool any_child(Element element, List list, const Test& test) const {
    const Element end = document_.end(element);
    for (auto match = std::ranges::upper_bound(list, element);
         match != list.end() && *match < end;) {
      const Element child = document_.child_towards(element, *match);
      if (test(child)) return true;
      match = std::lower_bound(match + 1, list.end(), document_.end(child));
    }
    return false;
  }

  const Document& document_;
  boost::container::static_vector<List, most_keywords> lists_;  ///< Shortest first.
};

}  // namespace blockgraph
