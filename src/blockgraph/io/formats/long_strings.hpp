// In a Turtle """long string""", serd 0.30 misreads an escape that follows a quote: `"\n` stays a
// backslash and an n. It reads escaped quotes rightly, so it is given only those.
#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace blockgraph {

class LongStringEscaper {
 public:
  /// The next piece of the text, with the same lines and the same meaning.
  std::string operator()(std::string_view text) {
    std::string out;
    out.reserve(text.size());
    for (const char c : text)
      place_ == Place::long_string ? in_long_string(c, out) : elsewhere(c, out);
    return out;
  }

 private:
  enum class Place { code, comment, iri, opening, short_string, long_string };

  /// Quotes are held back until it is clear whether they end the string.
  void in_long_string(char c, std::string& out) {
    if (c == quote_ && !escaped_) {
      if (++quotes_ < 3) return;
      out.append(3, c);
      place_ = Place::code;
      return;
    }
    for (; quotes_ > 0; --quotes_) out.append({'\\', quote_});
    escaped_ = c == '\\' && !escaped_;
    out += c;
  }

  void elsewhere(char c, std::string& out) {
    out += c;
    if (place_ == Place::opening) {
      if (c == quote_) return open_further();
      place_ = quotes_ == 1 ? Place::short_string : Place::code;
    }
    if (std::exchange(escaped_, false)) return;
    escaped_ = c == '\\' && place_ != Place::comment;
    if (place_ != Place::code) {
      const bool ends = place_ == Place::comment ? c == '\n' || c == '\r'
                                                 : c == (place_ == Place::iri ? '>' : quote_);
      if (ends) place_ = Place::code;
    } else if (c == '"' || c == '\'') {
      place_ = Place::opening;
      quote_ = c;
      quotes_ = 1;
    } else if (c == '#' || c == '<') {
      place_ = c == '#' ? Place::comment : Place::iri;
    }
  }

  void open_further() {
    quotes_ = (quotes_ + 1) % 3;
    if (quotes_ == 0) place_ = Place::long_string;
  }

  Place place_ = Place::code;
  char quote_ = '"';
  int quotes_ = 0;  ///< In a row, just before here.
  bool escaped_ = false;
};

}  // namespace blockgraph
