#include "blockgraph/io/budget.hpp"

#include <fmt/core.h>

#include "blockgraph/graph/types.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/memory.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

// About the peak of a job on the generated families. `range` needs less; `metis` on a small world
// needs up to half as much again.
constexpr double bytes_per_vertex = 56;
constexpr double bytes_per_edge = 28;

}  // namespace

Budget::Budget(std::optional<double> limit) : room_{static_cast<double>(available_memory())} {
  room_ = std::min(room_, limit.value_or(room_));
}

void Budget::check(const GraphSize& size, const std::string& what, unsigned ranks) const {
  const auto amount = [&] {
    const auto count = [](double number) {
      return with_commas(static_cast<std::uint64_t>(std::min(number, 1e19)));
    };
    if (size.vertices == 0) return count(size.edges) + " edges";
    return fmt::format("{} vertices and {} edges", count(size.vertices), count(size.edges));
  };
  if (std::max(size.vertices, size.edges) > most_elements) {
    throw InputError{
        fmt::format("{} {}, but the limit is {} of each. Correct the size, or take a "
                    "part of the graph.",
                    what, amount(), with_commas(most_elements))};
  }
  const double needed =
      (size.vertices * bytes_per_vertex + size.edges * bytes_per_edge) / ranks + size.extra_bytes;
  if (needed > room_) {
    throw RunError{fmt::format(
        "{} {}, which need about {} of memory, but only {} is available. Use a larger machine, or "
        "prepare the graph on one with `blockgraph partition` and run on the store.",
        what, amount(), byte_size(needed), byte_size(room_))};
  }
}

}  // namespace blockgraph
