#include "blocks/checkers/keyword.hpp"

#include <sstream>

#include <fmt/format.h>

#include "blockgraph/graph/documents.hpp"
#include "blockgraph/program/checker.hpp"
#include "blocks/checkers/keyword_rows.hpp"
#include "blocks/queries/text/word_index.hpp"

namespace blockgraph {
namespace {

/// Every vertex takes the best of its neighbours' matches, until nothing changes.
class KeywordCheck {
 public:
  explicit KeywordCheck(Serial& serial) : serial_{serial}, graph_{serial.table()} {}

  void operator()(const Question& question, const Answer& answer) const {
    const std::vector<std::string> keywords = keywords_of(question);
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
    std::vector<std::string> expected;
    const auto top = static_cast<std::size_t>(serial_.number("top"));
    for (const auto& [key, row] : roots) {
      if (top == 0 || expected.size() < top) expected.push_back(row);
    }
    require_rows(expected, rows_of(answer, 5, {0, 1, 3, 4}, graph_.ids));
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

  std::vector<std::vector<Nearest>> close_matches(const std::vector<std::string>& keywords) const {
    std::vector nearest(keywords.size(), std::vector<Nearest>(serial_.size()));
    const auto try_text = [&](std::uint32_t v, const std::string& text, const Nearest& match) {
      const KeywordMask mask = keywords_in(text, keywords);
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

AnswerCheck check_keyword(Serial& serial) { return KeywordCheck{serial}; }

}  // namespace blockgraph
