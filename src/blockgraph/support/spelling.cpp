#include "blockgraph/support/spelling.hpp"

#include <algorithm>
#include <numeric>

#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

/// Edits between two words, where swapping neighbours is one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  std::ranges::iota(cost[0], 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    cost[i][0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t change = a[i - 1] == b[j - 1] ? 0 : 1;
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + change});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

std::optional<std::string> did_you_mean(std::string_view typed,
                                        const std::vector<std::string>& words) {
  if (words.empty()) return std::nullopt;
  const auto distance = [&](std::string_view word) {
    return edit_distance(lowercase(typed.substr(0, 64)), lowercase(word.substr(0, 64)));
  };
  const std::string& nearest = *std::ranges::min_element(words, {}, distance);
  if (distance(nearest) > std::max<std::size_t>(1, nearest.size() / 3)) return std::nullopt;
  return "Did you mean " + quote(nearest) + "?";
}

}  // namespace blockgraph
