#include "blockgraph/io/format_in_order.hpp"

#include <array>
#include <vector>

#include "blockgraph/support/parallel.hpp"
#include "blockgraph/support/progress.hpp"

namespace blockgraph {

void format_in_order(std::size_t count,
                     const std::function<void(std::size_t, Buffer<char>&)>& format,
                     const std::function<void(std::span<const char>)>& take) {
  constexpr std::size_t rows_per_part = 16384;
  const ProgressPhase phase{"writing", count};
  const std::size_t parts = std::size_t{8} * available_cores();
  std::array<std::vector<Buffer<char>>, 2> texts{std::vector<Buffer<char>>(parts),
                                                 std::vector<Buffer<char>>(parts)};
  // One task writes the last turn's text while the others format this turn's.
  for (std::size_t first = 0; first < count + parts * rows_per_part;
       first += parts * rows_per_part) {
    const std::size_t due =
        std::min(parts, (count - std::min(count, first) + rows_per_part - 1) / rows_per_part);
    parallel_for(due + (first > 0 ? 1 : 0), [&](std::size_t task, unsigned /*thread*/) {
      if (first > 0 && task-- == 0) {
        for (Buffer<char>& text : texts[1]) {
          take(text);
          text.clear();
        }
        return;
      }
      Buffer<char> text = std::move(texts[0][task]);
      const std::size_t start = first + task * rows_per_part;
      for (std::size_t row = start; row < std::min(count, start + rows_per_part); ++row)
        format(row, text);
      texts[0][task] = std::move(text);
    });
    std::swap(texts[0], texts[1]);
    progress().done = std::min(count, first);
  }
}

}  // namespace blockgraph
