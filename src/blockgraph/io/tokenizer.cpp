#include "blockgraph/io/tokenizer.hpp"

#include <cctype>

#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

constexpr auto npos = std::string_view::npos;

/// Where the field that opens with the quote at `open` closes.
std::size_t closing_quote(std::string_view text, std::size_t open) {
  std::size_t at = text.find('"', open + 1);
  while (at != npos && at + 1 < text.size() && text[at + 1] == '"') at = text.find('"', at + 2);
  return at;
}

/// Past the last line end. Trailing CRs do not count, since an LF may follow them.
std::size_t length_of_whole_lines(std::string_view text) {
  if (const std::size_t last = text.rfind('\n'); last != npos) return last + 1;
  return text.substr(0, text.find_last_not_of('\r') + 1).rfind('\r') + 1;
}

bool starts_field(std::string_view text, std::size_t at, char separator) {
  while (at > 0 && text[at - 1] != separator && (text[at - 1] == ' ' || text[at - 1] == '\t')) --at;
  return at == 0 || text[at - 1] == separator || text[at - 1] == '\n' || text[at - 1] == '\r';
}

}  // namespace

std::size_t length_of_first_line(std::string_view text) {
  const std::size_t end = text.find_first_of("\r\n");
  const std::size_t after = end == npos ? npos : text.find_first_not_of('\r', end);
  if (after == npos) return 0;
  return (text[after] == '\n' ? after : end) + 1;
}

std::size_t length_of_whole_rows(std::string_view text, const Dialect& dialect) {
  std::size_t length = length_of_whole_lines(text);
  if (!dialect.is_delimited()) return length;
  // The last line end may lie inside quotes, and so may the one before the quotes' own row.
  std::size_t spanning_row = 0;
  std::size_t spanning_end = 0;
  for (std::size_t at = text.find('"'); at < length; at = text.find('"', at + 1)) {
    if (!starts_field(text, at, dialect.separator)) continue;
    const std::size_t close = closing_quote(text, at);
    const std::string_view field = text.substr(at, close - at);
    if (close >= length || field.contains('\n') || field.contains('\r')) {
      const std::size_t start = text.find_last_of("\r\n", at) + 1;
      if (start >= spanning_end) spanning_row = start;
      if (close >= length) return spanning_row;
      spanning_end = close + 1;
    }
    at = close;
  }
  return length;
}

std::uint64_t count_lines(std::string_view text) {
  std::uint64_t feeds = 0;
  unsigned bare_returns = 0;
  // Narrow counters over short runs let the compiler use whole vectors of bytes.
  constexpr std::size_t run = 224;
  const std::size_t pairs = std::max<std::size_t>(text.size(), 1) - 1;
  for (std::size_t first = 0; first < pairs; first += run) {
    std::uint8_t count = 0;
    std::uint8_t bare = 0;
    for (std::size_t i = first; i < std::min(first + run, pairs); ++i) {
      count += text[i] == '\n';
      bare |= (text[i] == '\r') & (text[i + 1] != '\n');
    }
    feeds += count;
    bare_returns |= bare;
  }
  if (bare_returns == 0) return feeds + (text.ends_with('\n') || text.ends_with('\r') ? 1 : 0);
  std::uint64_t lines = 0;
  std::uint64_t returns = 0;
  for (const char c : text) {
    if (c != '\r') lines += c == '\n' ? 1 : returns;
    returns = c == '\r' ? returns + 1 : 0;
  }
  return lines + returns;
}

Rows::Rows(std::string_view text, const Dialect& dialect, std::uint64_t first_line)
    : dialect_{dialect},
      row_{text.data()},
      next_{row_},
      end_{row_ + text.size()},
      next_line_{first_line} {
  for (const char mark : dialect.comment_marks)
    kinds_[static_cast<unsigned char>(mark)] = comment_mark;
  kinds_['"'] = quote_mark;
  kinds_[' '] = kinds_['\t'] = blank;
  if (dialect.is_delimited()) kinds_[static_cast<unsigned char>(dialect.separator)] = separator;
  kinds_['\n'] = kinds_['\r'] = line_end;
}

const char* Rows::skip_blanks(const char* at) const {
  while (kind(at) == blank) ++at;
  return at;
}

const char* Rows::end_of_line(const char* at) const {
  while (kind(at) != line_end) ++at;
  return at;
}

std::string_view Rows::text() const { return {row_, end_of_line(row_)}; }

void Rows::pass_line_end(const char* at) {
  const char* after = at;
  while (after != end_ && *after == '\r') ++after;
  if (after != end_ && *after == '\n') {
    next_ = after + 1;
    ++next_line_;
  } else if (dialect_.keeps_empty_rows && after - at < 4096) {
    next_ = at + 1;
    ++next_line_;
  } else {
    next_ = after;
    next_line_ += static_cast<std::uint64_t>(after - at);
  }
}

/// In a table of delimited cells "#tag,other" is always a row of data.
bool Rows::is_comment(const char* at) const {
  if (kind(at) != comment_mark) return false;
  return !dialect_.is_delimited() || at[1] == ' ' || !text().contains(dialect_.separator);
}

/// Reads what looks like a comment as a row, if it fits the table and the dialect says so.
[[gnu::noinline]] bool Rows::read_marked_row(const char* at) {
  const MarkedLines& marked = dialect_.marked;
  const auto second = static_cast<unsigned char>(at[1]);
  const auto reading = std::isalnum(second) != 0 || second >= 0x80 ? marked.tag : marked.phrase;
  if (reading == MarkedLines::comment || line_ < marked.first_line) return false;
  const char* end = nullptr;
  try {
    end = dialect_.is_delimited() ? split_on_separator(at) : split_on_blanks(at);
  } catch (const BadRow&) {
    fields_.clear();  // Prose need not pair its quotes.
  }
  const bool is_wide_enough = size() >= marked.width;
  drop_empty_last_fields();
  // A spreadsheet pads a comment with empty cells.
  if (!is_wide_enough || size() > marked.width || size() < std::min<std::size_t>(marked.width, 2)) {
    next_line_ = line_;
    return false;
  }
  pass_line_end(end);
  if (reading == MarkedLines::refused) {
    throw BadRow{
        "cannot tell whether this is a comment or a row. Put its first cell in double quotes if it "
        "is a row; if it is a comment, delete it."};
  }
  last_marked_row_ = line_;
  return true;
}

void Rows::drop_empty_last_fields() {
  while (!fields_.empty() && fields_.back().empty()) fields_.resize(fields_.size() - 1);
}

[[gnu::flatten]] bool Rows::next() {
  while (next_ != end_) {
    row_ = next_;
    line_ = next_line_;
    fields_.clear();
    if (!unescaped_.empty()) unescaped_.clear();
    const char* at = skip_blanks(row_);
    padded_columns_ = at != row_ && dialect_.is_delimited() ? column_bit(0) : 0;
    if (is_comment(at)) {
      if (read_marked_row(at)) return true;
      pass_line_end(end_of_line(at));
      continue;
    }
    pass_line_end(dialect_.is_delimited() ? split_on_separator(at) : split_on_blanks(at));
    drop_empty_last_fields();
    if (!fields_.empty() || dialect_.keeps_empty_rows) return true;
  }
  return false;
}

const char* Rows::split_on_blanks(const char* at) {
  while (kind(at) != line_end) {
    if (kind(at) == comment_mark && fields_.size() >= 2) [[unlikely]]
      return end_of_line(at);
    const char* start = at;
    if (kind(at) == quote_mark) [[unlikely]]
      at = read_quoted(at);
    if (at == start) {
      for (at = skip_plain_text(at); kind(at) < blank;) ++at;
      fields_.push_back({start, at});
    }
    at = skip_blanks(at);
  }
  return at;
}

/// Passes the blanks after a separator.
const char* Rows::skip_padding(const char* at) {
  if (kind(at) != blank) [[likely]]
    return at;
  const char* cell = skip_blanks(at);
  if (cell - at > 1 || *at != ' ' || dialect_.separator == '\t')
    padded_columns_ |= column_bit(size());
  return cell;
}

const char* Rows::split_on_separator(const char* at) {
  for (;; at = skip_padding(at + 1)) {
    const char* start = at;
    if (kind(at) == quote_mark) {
      padded_columns_ &= ~column_bit(size());
      at = skip_blanks(read_quoted(at));
      if (kind(at) < separator) {
        pass_line_end(end_of_line(at));
        throw BadRow{at == start
                         ? "a quote opens a cell and is never closed. Close it."
                         : "text follows a cell's closing quote. Double each quote inside a "
                           "quoted cell, or add the quote that is missing."};
      }
    } else {
      for (at = skip_plain_text(at); kind(at) < separator;) ++at;
      std::string_view cell{start, at};
      const auto edge = [](char c) { return static_cast<signed char>(c) <= ' '; };
      if (!cell.empty() && (edge(cell.front()) || edge(cell.back()))) {
        // Files that were joined end to end each bring their byte-order mark.
        if (cell.starts_with("\xef\xbb\xbf")) cell.remove_prefix(3);
        const std::string_view bare = trimmed(cell);
        if (bare.size() != cell.size()) padded_columns_ |= column_bit(size());
        cell = bare;
      }
      fields_.push_back(cell);
    }
    if (kind(at) == line_end) return at;
  }
}

/// Adds the quoted field at `at` and returns its end, or returns `at` if it is never closed.
const char* Rows::read_quoted(const char* at) {
  const char* close = at + 1;
  bool has_escapes = false;
  bool spans_lines = false;
  for (;; ++close) {
    if (close == end_ || (!dialect_.is_delimited() && kind(close) == line_end)) return at;
    spans_lines |= kind(close) == line_end;
    if (*close != '"') continue;
    if (close[1] != '"') break;
    has_escapes = true;
    ++close;
  }
  std::string_view field{at + 1, close};
  if (spans_lines) next_line_ += count_lines(field);
  if (has_escapes) {
    std::string& plain = unescaped_.emplace_back();
    for (std::size_t i = 0; i < field.size(); i += field[i] == '"' ? 2 : 1) plain += field[i];
    field = plain;
  }
  fields_.push_back(trimmed(field).empty() ? std::string_view{} : field);
  return close + 1;
}

}  // namespace blockgraph
