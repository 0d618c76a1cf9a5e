#include "blocks/queries/text/word_index.hpp"

#include "blockgraph/support/words.hpp"
#include "blocks/queries/text/split_words.hpp"

namespace blockgraph {

Syntax line_of_keywords() { return {{{"keywords", "the words that an answer must have"}}}; }

std::vector<std::string> keywords_of(const Question& question) {
  std::vector<std::string> words;
  split_words(question.text(), [&](std::string_view word) {
    if (!std::ranges::contains(words, word)) words.emplace_back(word);
    if (words.size() > most_keywords)
      throw BadQuery{BadQuery::Fault::malformed,
                     "a query may have at most " + counted(most_keywords, "word") + ". Drop some"};
  });
  if (words.empty())
    throw BadQuery{BadQuery::Fault::malformed,
                   quote(question.text()) + " has no word. Give some letters or digits"};
  return words;
}

void Keywords::name_unmatched(Answer& answer) const {
  for (const std::string& word : unmatched)
    answer.notes.push_back("the keyword " + quote(word) + " matches nothing");
}

std::size_t TextWords::add(std::uint32_t count, const TextOf& text_of) {
  constexpr std::uint32_t batch_size = 1 << 12;
  struct Batch {
    Buffer<Word> words;
    Buffer<std::size_t> ends;
  };
  std::vector<Batch> batches(count / batch_size + 1);
  std::vector<NameColumn> columns(available_cores());
  parallel_for(batches.size(), [&](std::size_t number, unsigned thread) {
    NameColumn column = std::move(columns[thread]);
    const std::function<void(std::string_view)> push = [&](std::string_view word) {
      column.push(word);
    };
    Names::Digits digits;
    Batch batch;
    for (std::size_t i = number * batch_size;
         i < std::min<std::size_t>(count, (number + 1) * batch_size); ++i) {
      split_words(text_of(static_cast<std::uint32_t>(i), digits), push);
      batch.ends.push_back(column.size());
    }
    pool_.resolve(column);
    batch.words.append(column.handles());
    batches[number] = std::move(batch);
    column.clear();
    columns[thread] = std::move(column);
  });
  const std::size_t first = starts_.size() - 1;
  for (Batch& batch : batches) {
    for (const std::size_t end : batch.ends) starts_.push_back(words_.size() + end);
    words_.append(std::exchange(batch, {}).words);
  }
  return first;
}

std::size_t TextWords::add(const Names& texts) {
  return add(texts.count,
             [&](std::uint32_t i, Names::Digits& digits) { return texts.view(i, digits); });
}

Index Vocabulary::pack(const Names& words, Buffer<std::uint32_t> starts) {
  Buffer<std::uint64_t> offsets{1, 0};
  Buffer<char> bytes;
  Names::Digits digits;
  for (Word word = 0; word < words.count; ++word) {
    bytes.append(words.view(word, digits));
    offsets.push_back(bytes.size());
  }
  Index index;
  index.add(Buffer<std::uint8_t>{1, words.all_integers});
  index.add(std::move(offsets));
  index.add(std::move(bytes));
  index.add(std::move(starts));
  return index;
}

Vocabulary::Vocabulary(const Index& index, std::size_t entries)
    : starts_{index.part<std::uint32_t>(3)}, storage_{index} {
  const auto all_integers = index.part<std::uint8_t>(0);
  words_.offsets = {index.part<std::uint64_t>(1), nullptr};
  words_.bytes = {index.part<char>(2), nullptr};
  Index::require(all_integers.size() == 1 && !starts_.empty() &&
                 starts_.size() == words_.offsets.size() && std::ranges::is_sorted(starts_) &&
                 starts_.back() == entries && std::ranges::is_sorted(words_.offsets) &&
                 words_.offsets.back() == words_.bytes.size());
  words_.count = static_cast<std::uint32_t>(starts_.size() - 1);
  words_.all_integers = all_integers[0] != 0;
}

void Vocabulary::check_size(std::size_t entries) {
  if (entries <= UINT32_MAX) return;
  throw InputError{"the graph has " + counted(entries, "word") +
                   ", but an index holds at most 2^32. Divide it."};
}

Keywords Vocabulary::read(const Question& question) const {
  Keywords keywords;
  for (std::string& text : keywords_of(question)) {
    const auto word = words_.find(text);
    if (word && starts_[*word] < starts_[*word + 1]) {
      keywords.words.push_back(*word);
    } else {
      keywords.unmatched.push_back(std::move(text));
    }
  }
  if (!keywords.unmatched.empty()) keywords.words.clear();
  return keywords;
}

}  // namespace blockgraph
