#include "blocks/checkers/xml.hpp"

#include <fmt/format.h>

#include "blockgraph/graph/documents.hpp"
#include "blockgraph/program/checker.hpp"
#include "blocks/checkers/keyword_rows.hpp"
#include "blocks/queries/text/word_index.hpp"

namespace blockgraph {
namespace {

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
    const std::vector<std::string> keywords = keywords_of(question);
    const KeywordMask all = ~KeywordMask{0} >> (64 - keywords.size());
    std::vector<KeywordMask> below(children_.size());
    std::vector<bool> answers(children_.size());
    for (std::size_t v = children_.size(); v-- > 0;) {
      KeywordMask exclusive = 0;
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
    std::vector<std::string> expected;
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
    require_rows(expected, rows_of(answer, semantics_ == "maxmatch" ? 4 : 3, {0, 1}, graph_.ids));
  }

 private:
  std::string text(const char* attribute, std::size_t v) const {
    return find_attribute(graph_.vertex_attributes, attribute)->text(v);
  }

  const Graph& graph_;
  std::string semantics_;
  std::vector<std::vector<std::uint32_t>> children_;
  std::vector<std::string> paths_;
};

}  // namespace

AnswerCheck check_xml(Serial& serial) { return XmlCheck{serial}; }

}  // namespace blockgraph
