#include "blockgraph/support/terms.hpp"

#include <fmt/format.h>

#include "blockgraph/support/words.hpp"

namespace blockgraph {

std::optional<std::string> disagreement(const Terms& ours, const std::string& our_place,
                                        const Terms& theirs, const std::string& their_place) {
  Terms both = ours;
  both.insert(theirs.begin(), theirs.end());
  std::vector<std::string> differences;
  for (const auto& term : both) {
    const std::string& name = term.first;
    const auto shown = [&](const Terms& terms) {
      return terms.contains(name) ? quote(terms.at(name)) : "not set";
    };
    if (ours.contains(name) && theirs.contains(name) && ours.at(name) == theirs.at(name)) continue;
    differences.push_back(fmt::format("{} is {} {}, but {} {}", printable(name), shown(ours),
                                      our_place, shown(theirs), their_place));
  }
  if (differences.empty()) return std::nullopt;
  return fmt::format("{}", fmt::join(differences, "; "));
}

}  // namespace blockgraph
