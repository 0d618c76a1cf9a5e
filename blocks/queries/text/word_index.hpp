// An inverted index: for each word, a sorted list of entries that say where it stands.
#pragma once

#include "blockgraph/graph/grouping.hpp"
#include "blockgraph/graph/name_pool.hpp"
#include "blockgraph/program/query/index.hpp"
#include "blockgraph/program/query/kind.hpp"

namespace blockgraph {

/// A word's rank among all the words of a graph.
using Word = std::uint32_t;

inline constexpr std::size_t most_keywords = 64;

/// `--keywords "..."`, or a line of free text.
Syntax line_of_keywords();

/// A query's distinct words, in its order. Throws a `BadQuery` if there are none, or too many.
std::vector<std::string> keywords_of(const Question& question);

struct Keywords {
  std::vector<Word> words;  ///< None if any keyword is unmatched, since there is then no answer.
  std::vector<std::string> unmatched;

  void name_unmatched(Answer& answer) const;
};

/// The words of many texts, which are numbered in the order that they are added.
class TextWords {
 public:
  using TextOf = std::function<std::string_view(std::uint32_t, Names::Digits&)>;

  /// These give the number of the first text.
  std::size_t add(std::uint32_t count, const TextOf& text_of);
  std::size_t add(const Names& texts);

  /// Gives words their ranks. Nothing can be added afterwards.
  Names finish() { return pool_.finish({words_}); }

  std::span<const Word> operator[](std::size_t text) const {
    return {words_.data() + starts_[text], words_.data() + starts_[text + 1]};
  }

 private:
  NamePool pool_;
  Buffer<Word> words_;
  Buffer<std::size_t> starts_{1, 0};
};

/// The part of an index that does not depend on its entries' type.
class Vocabulary {
 public:
  static constexpr std::size_t parts = 5;

  Keywords read(const Question& question) const;
  std::string text(Word word) const { return words_.text(word); }

 protected:
  Vocabulary() = default;
  Vocabulary(const Index& index, std::size_t entries);
  static Index pack(const Names& words, Buffer<std::uint32_t> starts);
  static void check_size(std::size_t entries);

  std::span<const std::uint32_t> starts_;  ///< Of each word's entries.

 private:
  Index storage_;
  Names words_;
};

template <class Entry>
class WordIndex : public Vocabulary {
 public:
  using Found = std::vector<std::pair<Word, Entry>>;

  /// `gather(item, found)` adds the item's words, of which each keeps only its least entry. A
  /// word's entries follow the order of the items.
  template <class Gather>
  static Index build(const Names& words, std::size_t items, const Gather& gather) {
    constexpr std::size_t batch = 1 << 14;
    std::vector<Found> batches(items / batch + 1);
    parallel_for(batches.size(), [&](std::size_t number, unsigned /*thread*/) {
      Found all;
      Found found;
      for (std::size_t item = number * batch; item < std::min(items, (number + 1) * batch);
           ++item) {
        found.clear();
        gather(item, found);
        std::sort(found.begin(), found.end());
        std::unique_copy(found.begin(), found.end(), std::back_inserter(all),
                         [](const auto& a, const auto& b) { return a.first == b.first; });
      }
      batches[number].assign(all.begin(), all.end());
    });
    std::size_t size = 0;
    for (const Found& found : batches) size += found.size();
    check_size(size);
    auto lists = group<Entry>(words.count, batches.size(), [&](std::size_t number, auto&& emit) {
      for (const auto& [word, entry] : batches[number]) emit(word, entry);
    });
    Index index = pack(words, std::move(lists.offsets));
    index.add(std::move(lists.items));
    return index;
  }

  WordIndex() = default;
  /// From the first `parts` parts. `is_sound(entry)` guards against a forged store.
  template <class IsSound>
  WordIndex(const Index& index, const IsSound& is_sound)
      : Vocabulary{index, index.part<Entry>(parts - 1).size()},
        entries_{index.part<Entry>(parts - 1)} {
    Index::require(std::ranges::all_of(entries_, is_sound));
    for (Word word = 0; word + 1 < starts_.size(); ++word)
      Index::require(std::ranges::is_sorted((*this)[word]));
  }

  std::span<const Entry> operator[](Word word) const {
    return entries_.subspan(starts_[word], starts_[word + 1] - starts_[word]);
  }

 private:
  std::span<const Entry> entries_;
};

}  // namespace blockgraph
