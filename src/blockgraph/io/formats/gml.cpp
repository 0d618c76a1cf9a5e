// GML: nested lists of `key value`. A vertex's id is its `id`; its other plain keys are attributes.
#include <fmt/core.h>

#include "blockgraph/io/formats/elements.hpp"
#include "blockgraph/io/formats/formats.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

constexpr std::size_t longest_token = 1 << 20;

class GmlLexer {
 public:
  enum class Token { end, open, close, word, string };

  explicit GmlLexer(Input& input) : input_{input} {}

  Token next() {
    skip_space();
    token_line_ = line_;
    text_.clear();
    if (!fill()) return Token::end;
    if (peek() == '[' || peek() == ']') return take() == '[' ? Token::open : Token::close;
    if (peek() != '"') {
      while (fill() && !is_space(peek()) && peek() != '[' && peek() != ']' && peek() != '"') keep();
      return Token::word;
    }
    take();
    while (fill() && peek() != '"') keep();
    if (!fill()) refuse("a quote is never closed. Close it.");
    take();
    return Token::string;
  }

  const std::string& text() const { return text_; }
  std::uint64_t line() const { return token_line_; }
  [[noreturn]] void refuse(const std::string& problem) const {
    input_.refuse(token_line_, problem);
  }

 private:
  static bool is_space(char c) { return static_cast<unsigned char>(c) <= ' '; }

  bool fill() {
    if (at_ == bytes_.size()) std::tie(bytes_, at_) = std::pair{input_.take_bytes(), 0};
    return at_ < bytes_.size();
  }
  char peek() const { return bytes_[at_]; }
  char take() {
    const char c = bytes_[at_++];
    if (c == '\r' || (c == '\n' && last_ != '\r')) ++line_;
    return last_ = c;
  }
  void keep() {
    text_ += take();
    if (text_.size() > longest_token)
      refuse("a value is over the limit of 1 MiB. Look for an unclosed quote.");
  }
  void skip_space() {
    for (bool in_comment = false; fill() && (in_comment || is_space(peek()) || peek() == '#');) {
      const char c = take();
      in_comment = (in_comment || c == '#') && c != '\n' && c != '\r';
    }
  }

  Input& input_;
  std::string bytes_;
  std::size_t at_ = 0;
  char last_ = 0;
  std::uint64_t line_ = 1;
  std::uint64_t token_line_ = 1;
  std::string text_;
};

class GmlParser {
  using Token = GmlLexer::Token;

 public:
  GmlParser(Input& input, EdgeSink& sink)
      : input_{input}, sink_{sink}, lexer_{input}, elements_{input, sink} {}

  void parse() {
    for (Token token = lexer_.next(); token != Token::end; token = lexer_.next()) {
      if (token == Token::close && !path_.empty()) {
        close_list();
      } else if (token == Token::word) {
        read_value(lexer_.text());
      } else {
        lexer_.refuse(fmt::format("expected a key, but found {}. Check the brackets.",
                                  token == Token::string ? quote(lexer_.text()) : "a bracket"));
      }
    }
    if (!path_.empty())
      lexer_.refuse("the file ends inside " + quote(path_.back()) +
                    ". Fetch it again, or add the missing ']'.");
    if (!has_graph_) input_.refuse("it has no 'graph [ ... ]'. Name another --format.");
    sink_.declare_direction(
        input_, directed_ ? Direction::directed : Direction::undirected,
        directed_ ? "its GML says 'directed 1'" : "its GML has no 'directed 1'");
    elements_.finish();
  }

 private:
  bool in_element() const {
    return path_.size() == 2 && path_[0] == "graph" && (path_[1] == "node" || path_[1] == "edge");
  }

  void read_value(std::string name) {
    const std::string key = lowercase(name);
    const Token value = lexer_.next();
    if (value == Token::open) return open_list(key);
    if (value != Token::word && value != Token::string)
      lexer_.refuse(quote(name) + " has no value. Add one.");
    if (path_.size() == 1 && path_[0] == "graph" && key == "directed") {
      directed_ = parse_boolean(lexer_.text()).value_or(lexer_.text() != "0");
    } else if (!in_element()) {
      return;
    } else if (key == (path_[1] == "node" ? "id" : "source")) {
      element_.id = lexer_.text();
    } else if (key == "target" && path_[1] == "edge") {
      element_.target = lexer_.text();
    } else {
      element_.properties.emplace_back(std::move(name), lexer_.text());
    }
  }

  void open_list(const std::string& key) {
    if (path_.size() == deepest_nesting) {
      lexer_.refuse(fmt::format("lists nest deeper than the limit of {}. Check the brackets.",
                                deepest_nesting));
    }
    if (path_.empty() && key == "graph" && std::exchange(has_graph_, true)) {
      lexer_.refuse("a second graph starts here. Keep one graph in each file.");
    }
    if ((key == "node" || key == "edge") && (path_.empty() || in_element())) {
      lexer_.refuse(fmt::format(
          "this {} is not directly inside the graph. Check the brackets above it.", key));
    }
    path_.push_back(key);
    if (in_element()) element_ = {.line = lexer_.line()};
  }

  void close_list() {
    if (in_element() && path_[1] == "node") elements_.add_node(element_);
    if (in_element() && path_[1] == "edge") {
      std::vector<std::string> names;
      for (const auto& property : element_.properties) names.push_back(property.first);
      elements_.offer_weights(names);
      elements_.add_edge(element_);
    }
    path_.pop_back();
  }

  Input& input_;
  EdgeSink& sink_;
  GmlLexer lexer_;
  ElementSink elements_;
  std::vector<std::string> path_;
  Element element_;
  bool has_graph_ = false;
  bool directed_ = false;
};

}  // namespace

void read_gml(Input& input, EdgeSink& sink) {
  sink.detected("GML");
  GmlParser{input, sink}.parse();
}

}  // namespace blockgraph
