// Tables for people: in a terminal, as Markdown and as LaTeX.
#pragma once

#include "blockgraph/study/lines.hpp"

namespace blockgraph {

struct TextTable {
  std::vector<std::vector<std::string>> rows;  ///< The headings first. All are equally long.
  std::size_t labels = 0;                      ///< The columns after this many hold numbers.

  std::string plain() const;
  std::string markdown() const;
  std::string latex() const;  ///< For the booktabs package.
};

/// With three significant digits, or as a whole number from 100 up.
std::string rounded(double number);

/// A row for each line, of its median repeat.
TextTable summary_table(const Study& study, const std::vector<Line>& lines);

}  // namespace blockgraph
