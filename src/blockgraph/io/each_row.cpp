#include "blockgraph/io/each_row.hpp"

#include <fmt/core.h>

#include "blockgraph/support/error.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {

void each_row(Input& input, const Dialect& dialect, const std::function<void(const Rows&)>& read) {
  Buffer<char> text;
  for (std::uint64_t line = input.line(); input.take_rows(dialect, text); line = input.line()) {
    Rows rows{{text.data(), text.size()}, dialect, line};
    try {
      while (rows.next()) read(rows);
    } catch (const BadRow& bad) {
      throw InputError{describe_bad_row(input, rows, bad)};
    }
  }
}

std::string describe_bad_row(const Input& input, const Rows& row, const BadRow& bad) {
  return fmt::format("{}:{}: in {}, {}", input.name(), row.line(), quote(row.text()), bad.problem);
}

}  // namespace blockgraph
