#include "blockgraph/io/formats/preamble.hpp"

#include <fmt/core.h>

#include "blockgraph/io/parse_rows.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

/// Runs of letters and digits, in lower case. Commas between digits are dropped.
std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words{""};
  const auto is_digit = [&](std::size_t i) {
    return i < text.size() && std::isdigit(text[i] & 0xff) != 0;
  };
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (std::isalnum(text[i] & 0xff) != 0) {
      words.back() += static_cast<char>(std::tolower(text[i] & 0xff));
    } else if (!words.back().empty() && !(text[i] == ',' && is_digit(i - 1) && is_digit(i + 1))) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

std::optional<Direction> stated_direction(const std::vector<std::string>& words) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i] != "directed" && words[i] != "undirected") continue;
    const std::string before = i > 0 ? words[i - 1] : "";
    const std::string after = i + 1 < words.size() ? words[i + 1] : "";
    const bool denied = before == "not" || before == "non" || before == "un" || after == "false" ||
                        (i + 2 == words.size() && (after == "no" || after == "0"));
    return (words[i] == "directed") != denied ? Direction::directed : Direction::undirected;
  }
  return std::nullopt;
}

std::optional<double> count_after(const std::vector<std::string>& words, std::string_view label) {
  const auto found = std::ranges::find(words, label);
  return words.end() - found >= 2 ? declared_count(found[1]) : std::nullopt;
}

void read_comment(const Input& input, EdgeSink& sink, std::string_view comment,
                  Preamble& preamble) {
  const std::uint64_t line = input.line() - 1;
  const auto words = words_of(comment.substr(0, 4096));
  if (words.empty()) return;
  const auto declare = [&](Direction direction, std::string_view word) {
    sink.declare_direction(input, direction,
                           fmt::format("the comment on line {} says '{}'", line, word));
  };
  const bool konect_mark = comment.starts_with('%');
  if (konect_mark && (words[0] == "sym" || words[0] == "asym" || words[0] == "bip")) {
    preamble.konect = true;
    preamble.bipartite = words[0] == "bip";
    declare(words[0] == "asym" ? Direction::directed : Direction::undirected, words[0]);
  } else if (const auto direction = stated_direction(words)) {
    declare(*direction, *direction == Direction::directed ? "directed" : "undirected");
  }
  const bool konect_counts = preamble.konect && words.size() == 3;
  const auto edges = konect_counts ? declared_count(words[0]) : count_after(words, "edges");
  const auto vertices = konect_counts ? declared_count(words[1]) : count_after(words, "nodes");
  if (edges && vertices && preamble.counts_line == 0 && (konect_counts || words[0] == "nodes")) {
    sink.declare_size(input, *vertices, *edges);
    preamble.counts_line = line;
    preamble.edges = *edges;
    preamble.vertices = *vertices;
  }
}

Preamble take_preamble(Input& input, EdgeSink* sink) {
  Preamble preamble;
  while (const auto next = input.peek_line()) {
    const std::string_view line = trimmed(*next);
    const auto separator = stated_separator(*next);
    const bool is_comment = line.starts_with('#') || line.starts_with('%');
    // "#tag,other" may be a row of a table, as the tokenizer has it.
    const bool may_be_row = is_comment && line.size() > 1 && std::isalnum(line[1] & 0xff) != 0 &&
                            line.find_first_of(",;") < line.find(' ');
    if (!(line.empty() || is_comment || separator) || may_be_row) break;
    input.take_line();
    if (separator) preamble.separator = separator;
    if (!is_comment) continue;
    if (sink != nullptr) read_comment(input, *sink, line, preamble);
    if (preamble.tag_line == 0 && line.find_first_of(" \t") == std::string_view::npos &&
        line.find_first_not_of("#%-=*") == 1) {
      preamble.tag_line = input.line() - 1;
      preamble.tag = line;
    }
    preamble.last_comment = trimmed(line.substr(1));
  }
  return preamble;
}

}  // namespace

Preamble read_preamble(Input& input, EdgeSink& sink) { return take_preamble(input, &sink); }
Preamble read_preamble(Input& input) { return take_preamble(input, nullptr); }

std::optional<char> stated_separator(std::string_view line) {
  if (line.size() != 5 || !same_letters(line.substr(0, 4), "sep=")) return std::nullopt;
  return line.back();
}

}  // namespace blockgraph
