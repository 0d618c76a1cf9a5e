// The one tokenizer of every line-based format. A line ends with LF, CRLF or a bare CR.
#pragma once

#include <array>
#include <bit>
#include <deque>
#include <string>
#include <string_view>

#include "blockgraph/support/buffer.hpp"
#include "blockgraph/support/numbers.hpp"

namespace blockgraph {

/// What to make of a line that starts with a comment's mark, but has the cells of a table's row.
struct MarkedLines {
  enum Reading { comment, row, refused };

  std::size_t width = 0;         ///< The table's. With zero, all such lines are comments.
  std::uint64_t first_line = 0;  ///< Those above it are comments too.
  Reading tag = comment;         ///< Such as `#cats`.
  Reading phrase = comment;      ///< Such as `# 1 fan`.
};

/// A set of columns has a bit for each. Those from the 64th on share one.
constexpr std::uint64_t column_bit(std::size_t column) {
  return std::uint64_t{1} << std::min<std::size_t>(column, 63);
}

struct Dialect {
  char separator = ' ';  ///< A space stands for any run of spaces and tabs.
  std::string_view comment_marks;
  bool keeps_empty_rows = false;
  MarkedLines marked;

  bool is_delimited() const { return separator != ' '; }
};

/// What is wrong with one row, and what to do. Whoever drives the tokenizer adds the file and line.
struct BadRow {
  std::string problem;
};

/// Splits text into rows of fields. Double quotes protect a field, as in RFC 4180, but only
/// delimited fields may span lines. Blanks round a field are dropped, unless they are inside
/// quotes.
class Rows {
 public:
  /// `text` must be empty or end with a line end.
  Rows(std::string_view text, const Dialect& dialect, std::uint64_t first_line = 1);

  /// Moves to the next row that is neither a comment nor empty. After a `BadRow` it can go on.
  bool next();

  /// Takes the next row if it is just `Count` plain numbers, one separator apart, which is all that
  /// most large files hold. It gives no fields. Any other row is left for `next`.
  template <std::size_t Count>
  bool next_numbers(std::array<std::uint32_t, Count>& numbers) {
    const char* at = next_;
    for (std::size_t i = 0; i < Count; ++i) {
      const char* start = std::exchange(at, skip_plain_text(at));
      numbers[i] = plain_number({start, at});
      if (numbers[i] == not_plain) return false;
      const bool is_last = i + 1 == Count;
      if (is_last && *at == '\r' && at + 1 != end_) ++at;
      if (is_last ? *at != '\n' : kind(at) != (dialect_.is_delimited() ? separator : blank))
        return false;
      ++at;
    }
    next_ = at;
    ++next_line_;
    return true;
  }

  std::size_t size() const { return fields_.size(); }
  /// Empty past the last field.
  std::string_view operator[](std::size_t i) const {
    return i < size() ? fields_[i] : std::string_view{};
  }
  std::span<const std::string_view> fields() const { return fields_; }

  std::uint64_t line() const { return line_; }
  /// The row's first line, as it stands in the file.
  std::string_view text() const;

  /// The delimited cells that lost blanks, other than the one space that people type after a comma.
  std::uint64_t padded_columns() const { return padded_columns_; }
  /// Whether only `Dialect::marked` kept the row from being a comment.
  bool looks_like_comment() const { return line_ == last_marked_row_; }

 private:
  enum Kind : std::uint8_t { ordinary, quote_mark, comment_mark, blank, separator, line_end };

  Kind kind(const char* at) const { return kinds_[static_cast<unsigned char>(*at)]; }
  const char* skip_blanks(const char* at) const;
  const char* end_of_line(const char* at) const;
  bool is_comment(const char* at) const;
  bool read_marked_row(const char* at);
  void drop_empty_last_fields();
  const char* skip_padding(const char* at);
  const char* split_on_blanks(const char* at);
  const char* split_on_separator(const char* at);
  const char* read_quoted(const char* at);
  void pass_line_end(const char* at);

  /// Passes, eight bytes at a time, what is plainly part of a field. It may stop early.
  const char* skip_plain_text(const char* at) const {
    constexpr std::uint64_t ones = 0x0101010101010101;
    for (; end_ - at >= 8; at += 8) {
      const std::uint64_t word =
          boost::endian::load_little_u64(reinterpret_cast<const unsigned char*>(at));
      const std::uint64_t unlike = word ^ (ones * static_cast<unsigned char>(dialect_.separator));
      const std::uint64_t stops =
          (((word - ones * ' ') & ~word) | ((unlike - ones) & ~unlike)) & ones << 7;
      if (stops != 0) return at + std::countr_zero(stops) / 8;
    }
    return at;
  }

  std::array<Kind, 256> kinds_{};
  Dialect dialect_;
  const char* row_;
  const char* next_;
  const char* end_;
  std::uint64_t line_ = 0;
  std::uint64_t next_line_;
  std::uint64_t last_marked_row_ = 0;
  std::uint64_t padded_columns_ = 0;
  Buffer<std::string_view> fields_;
  std::deque<std::string> unescaped_;
};

/// These give zero unless the text holds a whole line, or row, with all of its line end.
std::size_t length_of_first_line(std::string_view text);
std::size_t length_of_whole_rows(std::string_view text, const Dialect& dialect);

std::uint64_t count_lines(std::string_view text);

}  // namespace blockgraph
