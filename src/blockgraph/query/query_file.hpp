// Files of queries: one a line, with any separator that an edge table may have, and with or without
// a header.
#pragma once

#include "blockgraph/io/input.hpp"
#include "blockgraph/program/query/kind.hpp"

namespace blockgraph {

/// Queries as they were written, each with the same number of words.
class QueryList {
 public:
  explicit QueryList(const Syntax& syntax)
      : width_{std::max<std::size_t>(syntax.words.size(), 1)} {}

  /// Words that are missing are empty. A query with a problem is malformed.
  void add(std::uint64_t line, std::span<const std::string_view> words, std::string problem = {});

  std::size_t size() const { return lines_.size(); }
  std::uint64_t line(std::size_t query) const { return lines_[query]; }
  std::string_view word(std::size_t query, std::size_t word) const {
    const std::size_t at = query * width_ + word;
    return {text_.data() + starts_[at], starts_[at + 1] - starts_[at]};
  }
  void read_words(std::size_t query, std::vector<std::string_view>& words) const;

  std::map<std::size_t, std::string> problems;  ///< By query.
  std::vector<std::string> notes;

 private:
  std::size_t width_;
  Bytes text_;
  Buffer<std::size_t> starts_{1, 0};
  Buffer<std::uint64_t> lines_;
};

/// `ids` tell a header from a query between vertices that happen to be named like one.
QueryList read_queries(Input& input, const Syntax& syntax, const Names& ids);

}  // namespace blockgraph
