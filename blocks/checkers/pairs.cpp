// hops, path and reach, by the checkers of bfs and sssp. Queries in a row that have the same start
// share one search.
#include "blocks/checkers/pairs.hpp"

#include <cmath>

#include "blockgraph/program/checker.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

bool agree(const Cell& expected, const Cell& found) {
  const auto* real = std::get_if<double>(&expected);
  if (real == nullptr || std::isinf(*real)) return expected == found;
  return std::abs(*real - cell_number(found)) <= 1e-9 * *real;
}

class Searches {
 public:
  Searches(Serial& serial, const char* program, bool weighted)
      : serial_{serial}, checker_{find_checker(program)}, weighted_{weighted} {}

  Cell distance(const Question& question) {
    if (start_ != question.id(0)) {
      start_ = question.id(0);
      serial_.set_parameters(
          {{.name = "source",
            .kind = Parameter::Kind::vertex,
            .values = {std::string{question.text(0)}}},
           {.name = "parents", .kind = Parameter::Kind::flag, .values = {"false"}}});
      distances_ = checker_(serial_, {});
    }
    return distances_.columns.front().cell(question.id(1));
  }

  void operator()(const Question& question, const Answer& answer) {
    const Cell expected = distance(question);
    const Cell& found = std::get<Cell>(answer.cells.at(0));
    if (!agree(expected, found)) {
      throw VerificationError{"the distance is " + cell_text(expected, {}) + ", not " +
                              cell_text(found, {})};
    }
    if (answer.cells.size() == 1) return;
    const auto& route = std::get<std::vector<Id>>(answer.cells[1]);
    const double shortest = cell_number(expected);
    if (std::isinf(shortest)
            ? route.empty()
            : !route.empty() && route.front() == question.id(0) && route.back() == question.id(1) &&
                  agree(shortest, length_of(route)))
      return;
    throw VerificationError{"the path is not a shortest route between its ends"};
  }

 private:
  /// Infinite if a step has no edge.
  double length_of(const std::vector<Id>& route) {
    const SerialGraph& graph = serial_.out();
    double length = 0;
    for (std::size_t i = 1; i < route.size(); ++i) {
      double least = infinity;
      for (const auto arc : boost::make_iterator_range(out_edges(rank(route[i - 1]), graph))) {
        if (target(arc, graph) != rank(route[i])) continue;
        least = std::min(
            least,
            weighted_ ? weight_at(serial_.arc_weights(), get(boost::edge_index, graph, arc)) : 1);
      }
      length += least;
    }
    return length;
  }

  Serial& serial_;
  Checker checker_;
  bool weighted_;
  Id start_ = no_id;
  Table distances_;
};

}  // namespace

AnswerCheck check_hops(Serial& serial) { return Searches{serial, "bfs", false}; }
AnswerCheck check_path(Serial& serial) { return Searches{serial, "sssp", true}; }

AnswerCheck check_reach(Serial& serial) {
  return [searches = Searches{serial, "bfs", false}](const Question& question,
                                                     const Answer& answer) mutable {
    const bool reachable = std::isfinite(cell_number(searches.distance(question)));
    if (reachable == std::get<bool>(answer.cells.at(0))) return;
    throw VerificationError{quote(question.text(1)) + (reachable ? " can" : " cannot") +
                            " be reached"};
  };
}

}  // namespace blockgraph
