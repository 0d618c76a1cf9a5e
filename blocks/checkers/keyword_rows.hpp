// What the checkers of `xml` and `keyword` share: finding keywords, and comparing rows as text.
#pragma once

#include "blockgraph/program/query/kind.hpp"

namespace blockgraph {

/// A bit for each of a query's keywords.
using KeywordMask = std::uint64_t;

KeywordMask keywords_in(std::string_view text, const std::vector<std::string>& keywords);

/// Each row's cells in the listed columns, as text.
std::vector<std::string> rows_of(const Answer& answer, std::size_t width,
                                 std::initializer_list<std::size_t> columns, const Names& ids);

/// Throws a `VerificationError` that shows the first row that differs.
void require_rows(const std::vector<std::string>& expected, const std::vector<std::string>& found);

}  // namespace blockgraph
