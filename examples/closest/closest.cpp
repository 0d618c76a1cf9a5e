// A kind of query: from one stop, the closest stops that have an amenity. It gives a row for each
// of them, by name. A round is a level of a breadth-first search, which ends at the first match.
#include <algorithm>
#include <set>

#include <blockgraph/query.hpp>

using namespace blockgraph;

namespace {

struct Wish {
  Address from;
  std::string amenity;
};

struct Match {
  Id stop;
  std::uint32_t hops;
};

using Hops = std::uint32_t;
using Offers = std::map<std::string, std::set<Vertex>>;  // A block's stops, by their amenity.

struct Closest : QueryProgram<Wish, Hops, Hops, Nothing, Nothing, Match> {
  static constexpr Hops initial = unreached<Hops>;
  static Hops combine(Hops a, Hops b) { return std::min(a, b); }

  LocalIndex<Offers> offers;

  explicit Closest(QuerySetup& setup)
      : offers{setup, [amenity = setup.vertex_attribute("amenity")](BlockStep& step) {
                 Offers here;
                 for (const Vertex v : step.graph().owned())
                   here[amenity.text(step.id(v))].insert(v);
                 return here;
               }} {}

  static Wish read(const Question& question) {
    return {question.vertex(0), std::string{question.text(1)}};
  }
  static Mail<Hops> start(const Wish& wish) { return {wish.from, 0}; }

  void compute(Step& step) const {
    const auto matches = offers[step].find(step.query().amenity);
    for (const auto& [v, hops] : step.inbox()) {
      if (hops >= step.values().get(v)) continue;
      step.values()[v] = hops;
      if (matches != offers[step].end() && matches->second.contains(v)) {
        step.found({step.id(v), hops});
        step.stop();  // Every block still finishes this round, so all that tie are found.
      }
      for (const Vertex next : step.graph().neighbours(v)) step.send(next, hops + 1);
    }
  }

  static std::vector<std::string> columns() { return {"stop", "hops"}; }
  static void report(Outcome& outcome, Answer& answer) {
    std::ranges::sort(outcome.findings, {}, &Match::stop);
    for (const auto [stop, hops] : outcome.findings) answer.row(stop, hops);
    answer.unreachable = outcome.findings.empty();
  }
};

const auto registered = register_kind(
    {"closest",
     "the closest stops that have an amenity",
     {{{"from", "the stop to start from"}, {"amenity", "what to look for"}}, {"from", "amenity"}},
     make_query<Closest>});

}  // namespace
