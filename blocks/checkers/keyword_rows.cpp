#include "blocks/checkers/keyword_rows.hpp"

#include <fmt/format.h>

#include "blockgraph/support/words.hpp"
#include "blocks/queries/text/split_words.hpp"

namespace blockgraph {

KeywordMask keywords_in(std::string_view text, const std::vector<std::string>& keywords) {
  KeywordMask mask = 0;
  split_words(text, [&](std::string_view word) {
    const auto found = std::ranges::find(keywords, word);
    if (found != keywords.end()) mask |= KeywordMask{1} << (found - keywords.begin());
  });
  return mask;
}

std::vector<std::string> rows_of(const Answer& answer, std::size_t width,
                                 std::initializer_list<std::size_t> columns, const Names& ids) {
  std::vector<std::string> rows(answer.cells.size() / width);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (const std::size_t column : columns) {
      const AnswerCell& cell = answer.cells[row * width + column];
      const auto* list = std::get_if<std::vector<Cell>>(&cell);
      for (const Cell& part : list != nullptr ? *list : std::vector{std::get<Cell>(cell)})
        rows[row] += cell_text(part, ids) + " ";
    }
  }
  return rows;
}

void require_rows(const std::vector<std::string>& expected, const std::vector<std::string>& found) {
  const auto [wanted, given] = std::ranges::mismatch(expected, found);
  if (wanted == expected.end() && given == found.end()) return;
  throw VerificationError{fmt::format("row {} should be {}, but is {}",
                                      wanted - expected.begin() + 1,
                                      wanted == expected.end() ? "absent" : quote(*wanted),
                                      given == found.end() ? "absent" : quote(*given))};
}

}  // namespace blockgraph
