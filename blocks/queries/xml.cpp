// `xml`: the elements of a document whose subtrees hold all of a query's words, in document order.
//
//   slca      those with no descendant that holds them all
//   elca      those that still hold them all once such descendants are left out
//   maxmatch  each slca, and below it the children whose words no sibling outdoes
//
// A query wakes only the matches of its rarest word. Each tells the lowest element above it that
// holds every word, as in Xu and Papakonstantinou's indexed lookup, and that element's owner judges
// it: two rounds at most, whatever the depth.
#include "blocks/checkers/xml.hpp"

#include "blockgraph/program/query/program.hpp"
#include "blocks/queries/xml/matches.hpp"

namespace blockgraph {
namespace {

/// What an element is to a query, as bits. A vertex's value is the roles that it has played.
using Roles = std::uint8_t;
constexpr Roles match = 1;
constexpr Roles candidate = 2;

struct Hit {
  Element element;
  Element root;  ///< Of its answer.
};

class XmlSearch : public QueryProgram<Keywords, Roles, Roles, Nothing, Nothing, Hit> {
 public:
  static constexpr Needs needs{.direction = false, .vertex_cut = true};
  static constexpr bool order_free = true;
  static Roles combine(Roles a, Roles b) { return a | b; }

  explicit XmlSearch(QuerySetup& setup)
      : semantics_{
            setup.choice("semantics", "which elements answer", {"slca", "elca", "maxmatch"})},
        graph_{setup.graph()},
        document_{setup} {}

  Keywords read(const Question& question) const { return document_.words().read(question); }

  Mail<Roles> start(const Keywords& keywords) const {
    Mail<Roles> mail;
    for (const Element element : Matches{document_, keywords}.rarest())
      mail.push_back({graph_->address(id_at(element)), match});
    return mail;
  }

  void compute(Step& step) const {
    const Matches matches{document_, step.query()};
    for (const auto [v, roles] : step.inbox()) {
      const Element element = rank(step.id(v));
      const Roles fresh = roles & ~step.values().get(v);
      step.values()[v] |= roles;
      if ((fresh & match) != 0) step.send(id_at(matches.lowest_full(element)), candidate);
      if ((fresh & candidate) != 0) judge(step, matches, element);
    }
  }

  std::vector<std::string> columns() const {
    if (gives_trees_) return {"element", "line", "root", "snippet"};
    return {"element", "line", "snippet"};
  }

  void report(Outcome& outcome, Answer& answer) const {
    outcome.query.name_unmatched(answer);
    std::ranges::sort(outcome.findings, {}, &Hit::element);
    for (const auto [element, root] : outcome.findings) {
      answer.row(document_.xpath(element), document_.line(element));
      if (gives_trees_) answer.row(document_.xpath(root));
      answer.row(document_.snippet(element));
    }
  }

 private:
  void judge(Step& step, const Matches& matches, Element root) const {
    if (semantics_ == "elca" ? !matches.is_elca(root) : !matches.is_slca(root)) return;
    if (!gives_trees_) return step.found({root, root});
    std::vector<Element> tree{root};
    for (std::size_t i = 0; i < tree.size(); ++i) {
      step.found({tree[i], root});
      tree.append_range(matches.best_children(tree[i]));
    }
    step.count_touched(tree.size() - 1);
  }

  std::string semantics_;
  bool gives_trees_ = semantics_ == "maxmatch";
  const BlockGraph* graph_;
  Document document_;
};

const auto registered = register_kind({"xml",
                                       "the elements of an XML document that hold some words",
                                       line_of_keywords(),
                                       make_query<XmlSearch>,
                                       check_xml,
                                       {{"graph.format", "xml"}}});

}  // namespace
}  // namespace blockgraph
