#include "blocks/checkers/keywords.hpp"

#include <sstream>

#include <fmt/format.h>

#include "blockgraph/graph/documents.hpp"
#include "blockgraph/program/checker.hpp"
#include "blockgraph/support/words.hpp"
#include "blocks/queries/text/split_words.hpp"
#include "blocks/queries/text/word_index.hpp"

namespace blockgraph {
namespace {

using Mask = std::uint64_t;
using Words = std::vector<std::string>;

Mask keywords_in(std::string_view text, const Words& keywords) {
  Mask mask = 0;
  split_words(text, [&](std::string_view word) {
    const auto found = std::ranges::find(keywords, word);
    if (found != keywords.end()) mask |= Mask{1} << (found - keywords.begin());
  });
  return mask;
}

/// Each row's cells in the listed columns, as text.
Words rows_of(const Answer& answer, std::size_t width, std::initializer_list<std::size_t> columns,
              const Names& ids) {
  Words rows(answer.cells.size() / width);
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

void compare(const Words& expected, const Words& found) {
  const auto [wanted, given] = std::ranges::mismatch(expected, found);
  if (wanted == expected.end() && given == found.end()) return;
  throw VerificationError{fmt::format("row {} should be {}, but is {}",
                                      wanted - expected.begin() + 1,
                                      wanted == expected.end() ? "absent" : quote(*wanted),
                                      given == found.end() ? "absent" : quote(*given))};
}

/// The definitions as they are written, with a mask of keywords for every element.
class XmlCheck {
 public:
  explicit XmlCheck(Serial& serial)
      : graph_{serial.table()},
        semantics_{serial.text("semantics")},
        children_(serial.size()),
        paths_(serial.size()) {
    for (std::size_t row = 0; row < graph_.edge_count(); ++row)
      children_[rank(graph_.sources[row])].push_back(rank(graph_.targets[row]));
    paths_[0] = "/" + text(xml_attribute::tag, 0);
    for (std::uint32_t v = 0; v < serial.size(); ++v) {
      std::ranges::sort(children_[v]);
      std::map<std::string, int> seen;
      for (const auto child : children_[v]) {
        const std::string tag = text(xml_attribute::tag, child);
        paths_[child] = fmt::format("{}/{}[{}]", paths_[v], tag, ++seen[tag]);
      }
    }
  }

  void operator()(const Question& question, const Answer& answer) const {
    const Words keywords = keywords_of(question);
    const Mask all = ~Mask{0} >> (64 - keywords.size());
    std::vector<Mask> below(children_.size());
    std::vector<bool> answers(children_.size());
    for (std::size_t v = children_.size(); v-- > 0;) {
      Mask exclusive = 0;
      for (const char* name : {xml_attribute::tag, xml_attribute::values, xml_attribute::text})
        exclusive |= keywords_in(text(name, v), keywords);
      bool has_full_child = false;
      for (const auto child : children_[v]) {
        has_full_child |= below[child] == all;
        if (below[child] != all) exclusive |= below[child];
      }
      below[v] = has_full_child ? all : exclusive;
      answers[v] = exclusive == all && (semantics_ == "elca" || !has_full_child);
    }
    Words expected;
    for (std::size_t v = 0; v < children_.size(); ++v) {
      if (!answers[v]) continue;
      expected.push_back(fmt::format("{} {} ", paths_[v], text(xml_attribute::line, v)));
      if (semantics_ != "maxmatch") continue;
      for (const auto child : children_[v]) {
        answers[child] = below[child] != 0 && std::ranges::none_of(children_[v], [&](auto sibling) {
                           return below[sibling] != below[child] &&
                                  (below[sibling] & below[child]) == below[child];
                         });
      }
    }
    compare(expected, rows_of(answer, semantics_ == "maxmatch" ? 4 : 3, {0, 1}, graph_.ids));
  }

 private:
  std::string text(const char* attribute, std::size_t v) const {
    return find_attribute(graph_.vertex_attributes, attribute)->text(v);
  }

  const Graph& graph_;
  std::string semantics_;
  std::vector<std::vector<std::uint32_t>> children_;
  Words paths_;
};

/// Every vertex takes the best of its neighbours' matches, until nothing changes.
class KeywordCheck {
 public:
  explicit KeywordCheck(Serial& serial) : serial_{serial}, graph_{serial.table()} {}

  void operator()(const Question& question, const Answer& answer) const {
    const Words keywords = keywords_of(question);
    std::vector<std::vector<Nearest>> nearest = close_matches(keywords);
    for (auto& matches : nearest) spread(matches);
    std::map<std::pair<std::uint64_t, std::uint32_t>, std::string> roots;
    const double max_hops = serial_.number("max_hops");
    for (std::uint32_t v = 0; v < serial_.size(); ++v) {
      if (std::ranges::any_of(nearest,
                              [&](const auto& matches) { return matches[v].hops > max_hops; }))
        continue;
      std::uint64_t total = 0;
      std::string names;
      std::string hops;
      for (const auto& matches : nearest) {
        const Nearest& match = matches[v];
        total += match.hops;
        names += (match.is_vertex ? graph_.ids.text(match.vertex)
                                  : match.literal.substr(1, match.literal.rfind("\"\t") - 1)) +
                 " ";
        hops += fmt::format("{} ", match.hops);
      }
      roots[{total, v}] = fmt::format("{} {} {}{}", graph_.ids.text(v), total, names, hops);
    }
    Words expected;
    const auto top = static_cast<std::size_t>(serial_.number("top"));
    for (const auto& [key, row] : roots) {
      if (top == 0 || expected.size() < top) expected.push_back(row);
    }
    compare(expected, rows_of(answer, 5, {0, 1, 3, 4}, graph_.ids));
  }

 private:
  struct Nearest {
    std::uint32_t hops = UINT32_MAX;
    bool is_vertex = true;
    std::uint32_t vertex = 0;  ///< Or the literal's subject.
    std::string literal;

    auto key(std::uint64_t more_hops = 0) const {
      return std::tuple{hops + more_hops, is_vertex, vertex, std::string_view{literal}};
    }
  };

  std::vector<std::vector<Nearest>> close_matches(const Words& keywords) const {
    std::vector nearest(keywords.size(), std::vector<Nearest>(serial_.size()));
    const auto try_text = [&](std::uint32_t v, const std::string& text, const Nearest& match) {
      const Mask mask = keywords_in(text, keywords);
      for (std::size_t k = 0; k < keywords.size(); ++k) {
        if ((mask >> k & 1) != 0 && match.key() < nearest[k][v].key()) nearest[k][v] = match;
      }
    };
    const Attribute* literals = find_attribute(graph_.vertex_attributes, rdf_attribute::literals);
    for (std::uint32_t v = 0; v < serial_.size(); ++v) {
      if (literals == nullptr || !graph_.ids.text(v).starts_with("_:"))
        try_text(v, graph_.ids.text(v), {0, true, v});
      for (const Attribute& attribute : graph_.vertex_attributes) {
        if (&attribute != literals) try_text(v, attribute.text(v), {0, true, v});
      }
      std::istringstream lines{literals != nullptr ? literals->text(v) : ""};
      for (std::string line; std::getline(lines, line);) try_text(v, line, {1, false, v, line});
    }
    for (std::size_t row = 0; row < graph_.sources.size(); ++row) {
      const std::uint32_t u = rank(graph_.sources[row]);
      const std::uint32_t v = rank(graph_.targets[row]);
      for (const Attribute& attribute : graph_.edge_attributes) {
        try_text(u, attribute.text(row), {1, true, v});
        if (!graph_.directed()) try_text(v, attribute.text(row), {1, true, u});
      }
    }
    return nearest;
  }

  void spread(std::vector<Nearest>& matches) const {
    const SerialGraph& out = serial_.out();
    for (bool changed = true; std::exchange(changed, false);) {
      for (const auto e : boost::make_iterator_range(edges(out))) {
        Nearest& known = matches[source(e, out)];
        if (matches[target(e, out)].key(1) >= known.key()) continue;
        known = matches[target(e, out)];
        ++known.hops;
        changed = true;
      }
    }
  }

  Serial& serial_;
  const Graph& graph_;
};

}  // namespace

AnswerCheck check_xml(Serial& serial) { return XmlCheck{serial}; }
AnswerCheck check_keyword(Serial& serial) { return KeywordCheck{serial}; }

}  // namespace blockgraph
