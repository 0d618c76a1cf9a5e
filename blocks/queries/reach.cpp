// `reach`: whether out-edges lead from one vertex to another. Every vertex reaches itself.
#include "blocks/checkers/pairs.hpp"
#include "blocks/queries/reach_index.hpp"

namespace blockgraph {
namespace {

/// One search can cost as much as the labels do, so they pay from very few queries on.
constexpr std::uint64_t few_queries = 8;

template <class Guide>
struct Reach : Levels<Guide> {
  explicit Reach(Guide its_guide) : Levels<Guide>{std::move(its_guide), true, false} {}

  static std::vector<std::string> columns() { return {"reachable"}; }
  static void report(typename Reach::Outcome& outcome, Answer& answer) {
    answer.unreachable = !outcome.total.met;
    answer.row(outcome.total.met);
  }
};

std::unique_ptr<AnyQuery> make_reach(QuerySetup& setup) {
  const std::string method = setup.choose_method({"bibfs", "labels"}, [&] {
    return setup.queries > few_queries || setup.has_index(ReachIndex::key()) ? "labels" : "bibfs";
  });
  if (method == "labels") return as_query(Reach{ReachIndex{setup}}, setup);
  return as_query(Reach{NoGuide{}}, setup);
}

const auto registered = register_kind(
    {"reach", "whether one vertex leads to another", pair_of_vertices(), make_reach, check_reach});

}  // namespace
}  // namespace blockgraph
