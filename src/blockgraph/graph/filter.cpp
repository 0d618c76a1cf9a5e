#include "blockgraph/graph/filter.hpp"

#include <cmath>

#include <fmt/core.h>

#include "blockgraph/graph/name_pool.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

using Scope = Condition::Scope;
using Test = Condition::Test;

class ConditionParser {
 public:
  explicit ConditionParser(std::string_view text) : whole_{text}, rest_{text} {}

  std::vector<Condition> all() {
    std::vector<Condition> conditions{one()};
    while (keyword("and") || symbol("&&")) conditions.push_back(one());
    if (!trimmed(rest_).empty()) fail("'and', or the end");
    return conditions;
  }

 private:
  Condition one() {
    Condition condition;
    if (symbol("edge.")) condition.scope = Scope::edge;
    if (symbol("vertex.")) condition.scope = Scope::vertex;
    condition.attribute = word("an attribute's name");
    if (const bool negated = keyword("not"); keyword("in")) {
      condition.test = negated ? Test::unequal : Test::equal;
      if (!symbol("(") && !symbol("[")) fail("a list in brackets");
      do {
        condition.values.push_back(word("a value"));
      } while (symbol(","));
      if (!symbol(")") && !symbol("]")) fail("a closing bracket");
    } else {
      if (negated) fail("'in'");
      condition.test = test();
      condition.values.push_back(word("a value"));
    }
    return condition;
  }

  Test test() {
    if (symbol("==") || symbol("=")) return Test::equal;
    if (symbol("!=")) return Test::unequal;
    if (symbol("<=")) return Test::at_most;
    if (symbol(">=")) return Test::at_least;
    if (symbol("<")) return Test::less;
    if (symbol(">")) return Test::greater;
    fail("one of == != < <= > >= in");
  }

  bool symbol(std::string_view text) {
    rest_ = trimmed(rest_);
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  std::string_view next_word() {
    rest_ = trimmed(rest_);
    return rest_.substr(0, rest_.find_first_of(" \t=!<>()[],&"));
  }

  bool keyword(std::string_view text) {
    return same_letters(next_word(), text) && symbol(next_word());
  }

  std::string word(std::string_view expected) {
    const std::string_view bare = next_word();
    if (rest_.starts_with('"') || rest_.starts_with('\'')) {
      const std::size_t end = rest_.find(rest_[0], 1);
      if (end == std::string_view::npos) fail("a closing quote");
      return std::string{std::exchange(rest_, rest_.substr(end + 1)).substr(1, end - 1)};
    }
    if (bare.empty()) fail(expected);
    rest_.remove_prefix(bare.size());
    return std::string{bare};
  }

  [[noreturn]] void fail(std::string_view expected) const {
    throw UsageError{fmt::format(
        "in the filter {}, expected {} at {}. Write conditions like \"label == road and age >= "
        "18\", "
        "with quotes round a value that has spaces.",
        quote(whole_), expected, trimmed(rest_).empty() ? "the end" : quote(trimmed(rest_)))};
  }

  std::string_view whole_;
  std::string_view rest_;
};

bool holds(Test test, std::partial_ordering order) {
  switch (test) {
    case Test::less: return std::is_lt(order);
    case Test::at_most: return std::is_lteq(order);
    case Test::greater: return std::is_gt(order);
    case Test::at_least: return std::is_gteq(order);
    default: return std::is_eq(order);
  }
}

/// `compare(i)` orders a row's value against the condition's i-th.
template <class Compare>
bool meets(const Condition& condition, const Compare& compare) {
  bool any = false;
  for (std::size_t i = 0; i < condition.values.size(); ++i)
    any |= holds(condition.test, compare(i));
  return any != (condition.test == Test::unequal);
}

/// Numbers compare by value, and other texts by their bytes.
std::partial_ordering order_of(const Attribute& attribute, std::uint32_t code,
                               const std::string& wanted, Test test) {
  const std::string numeral = attribute.numeral(code);
  if (const auto a = parse_integer(numeral), b = parse_integer(wanted); a && b) return *a <=> *b;
  if (const auto bound = parse_real(wanted)) {
    if (const auto number = parse_real(numeral)) return *number <=> *bound;
    if (test != Test::equal && test != Test::unequal) {
      throw InputError{fmt::format(
          "the filter compares {} with the number {}, but it has the value {}. Correct that value "
          "or leave it empty.",
          quote(attribute.name), wanted, quote(attribute.values.text(code)))};
    }
  }
  return attribute.values.text(code) <=> wanted;
}

void restrict_by(const Attribute& attribute, const Condition& condition, Buffer<bool>& keep) {
  Buffer<bool> verdicts{attribute.values.count};
  for (std::uint32_t code = 0; code < verdicts.size(); ++code) {
    verdicts[code] = meets(condition, [&](std::size_t i) {
      return order_of(attribute, code, condition.values[i], condition.test);
    });
  }
  for (std::size_t row = 0; row < keep.size(); ++row) {
    const std::uint32_t code = attribute.codes[row];
    keep[row] &= code == absent ? condition.test == Test::unequal : verdicts[code];
  }
}

void restrict_by(const Weights& weights, const Condition& condition, Buffer<bool>& keep) {
  std::vector<double> bounds;
  for (const auto& value : condition.values) {
    const auto bound = parse_real(value);
    if (!bound)
      throw UsageError{"the filter compares weights with " + quote(value) + ". Give a number."};
    bounds.push_back(*bound);
  }
  for (std::size_t row = 0; row < keep.size(); ++row) {
    keep[row] &=
        meets(condition, [&](std::size_t i) { return weight_at(weights, row) <=> bounds[i]; });
  }
}

[[noreturn]] void refuse_unknown(const Graph& graph, const Condition& condition) {
  std::vector<std::string> names;
  if (condition.scope != Scope::vertex) names = graph.origin.edge_columns;
  if (condition.scope != Scope::edge) {
    names.append_range(graph.origin.vertex_columns);
  }
  throw UsageError{fmt::format("the filter names {}, but {} has no such attribute. {}",
                               quote(condition.attribute), graph.origin.name,
                               suggestion(condition.attribute, names))};
}

Buffer<std::uint32_t> kept_rows(const Buffer<bool>& keep) {
  Buffer<std::uint32_t> rows;
  for (std::uint32_t row = 0; row < keep.size(); ++row) {
    if (keep[row]) rows.push_back(row);
  }
  return rows;
}

}  // namespace

std::vector<Condition> parse_conditions(std::string_view text) {
  return ConditionParser{text}.all();
}

Buffer<std::uint32_t> apply_filter(Graph& graph, const std::vector<Condition>& conditions) {
  Buffer<bool> keep_vertex{graph.vertex_count(), true};
  Buffer<bool> keep_edge{graph.sources.size(), true};
  for (const Condition& condition : conditions) {
    const auto& name = condition.attribute;
    const bool edges = condition.scope != Scope::vertex;
    const auto* of_edges = edges ? find_attribute(graph.edge_attributes, name) : nullptr;
    const bool of_weights = edges && graph.weighted() && same_letters(name, graph.weight_name);
    const auto* of_vertices =
        condition.scope != Scope::edge ? find_attribute(graph.vertex_attributes, name) : nullptr;
    if (of_vertices != nullptr && (of_edges != nullptr || of_weights)) {
      throw UsageError{fmt::format("both edges and vertices have {}. Write edge.{} or vertex.{}.",
                                   quote(name), name, name)};
    }
    if (of_vertices != nullptr) {
      restrict_by(*of_vertices, condition, keep_vertex);
    } else if (of_edges != nullptr) {
      restrict_by(*of_edges, condition, keep_edge);
    } else if (of_weights) {
      restrict_by(graph.weights, condition, keep_edge);
    } else {
      refuse_unknown(graph, condition);
    }
  }
  for (std::size_t row = 0; row < keep_edge.size(); ++row) {
    keep_edge[row] &=
        keep_vertex[rank(graph.sources[row])] && keep_vertex[rank(graph.targets[row])];
  }
  const auto edges = kept_rows(keep_edge);
  auto vertices = kept_rows(keep_vertex);
  graph.origin.notes.push_back(
      fmt::format("the filter kept {} of {} and {} of {}", with_commas(vertices.size()),
                  counted(keep_vertex.size(), "vertex", "vertices"), with_commas(edges.size()),
                  counted(keep_edge.size(), "edge row")));
  select_edges(graph, edges);
  if (vertices.size() < keep_vertex.size()) select_vertices(graph, vertices);
  return vertices;
}

}  // namespace blockgraph
