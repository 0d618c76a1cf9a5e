#include "blockgraph/graph/repeats.hpp"

#include <atomic>
#include <cmath>

#include "blockgraph/graph/grouping.hpp"

namespace blockgraph {
namespace {

/// An edge, listed under the lesser of its ends.
struct Listed {
  std::uint32_t far_end;  ///< Twice the greater end, plus one if the edge starts there.
  std::uint32_t row;

  std::uint32_t other() const { return far_end / 2; }
  std::uint32_t way() const { return far_end % 2; }
};

/// Orders rows by weight, exactly, with missing weights first.
class WeightOrder {
 public:
  explicit WeightOrder(const Graph& graph) : graph_{graph} {}

  bool operator()(const Listed& a, const Listed& b) const {
    if (!graph_.weighted()) return false;
    return std::visit(
        [&](const auto& all) {
          return std::isnan(all[a.row]) ? !std::isnan(all[b.row]) : all[a.row] < all[b.row];
        },
        graph_.weights);
  }

 private:
  const Graph& graph_;
};

/// Calls `judge(bundle, mark)` on each set of two or more edges between the same two vertices,
/// sorted by weight and then by row. Returns a flag for each row that it passed to `mark`.
template <class Judge>
Buffer<bool> mark_in_bundles(const Graph& graph, const Judge& judge) {
  auto lists =
      group<Listed>(graph.vertex_count(), graph.sources.size(), [&](std::size_t row, auto&& emit) {
        const std::uint32_t u = rank(graph.sources[row]);
        const std::uint32_t v = rank(graph.targets[row]);
        emit(std::min(u, v),
             Listed{2 * std::max(u, v) + (u > v ? 1 : 0), static_cast<std::uint32_t>(row)});
      });
  Buffer<bool> marks{graph.sources.size(), false};
  const auto mark = [&](const Listed& edge) { marks[edge.row] = true; };
  const WeightOrder lighter{graph};
  const auto before = [&](const Listed& a, const Listed& b) {
    if (a.other() != b.other()) return a.other() < b.other();
    return lighter(a, b) || (!lighter(b, a) && a.row < b.row);
  };

  constexpr std::size_t stride = 4096;
  std::vector<Buffer<std::uint8_t>> counters(available_cores());
  parallel_for((lists.size() + stride - 1) / stride, [&](std::size_t task, unsigned thread) {
    auto& seen = counters[thread];
    seen.resize(lists.size(), 0);
    std::vector<Listed> repeated;
    for (std::size_t u = task * stride; u < std::min(lists.size(), (task + 1) * stride); ++u) {
      // Counting first leaves only the edges that do repeat to be sorted.
      unsigned repeats = 0;
      for (const Listed& edge : lists[u]) {
        repeats |= seen[edge.other()];
        seen[edge.other()] = seen[edge.other()] == 0 ? 1 : 2;
      }
      repeated.clear();
      if (repeats != 0) {
        std::ranges::copy_if(lists[u], std::back_inserter(repeated),
                             [&](const Listed& edge) { return seen[edge.other()] == 2; });
        std::ranges::sort(repeated, before);
      }
      for (const Listed& edge : lists[u]) seen[edge.other()] = 0;
      for (auto first = repeated.begin(), last = first; first != repeated.end(); first = last) {
        while (last != repeated.end() && last->other() == first->other()) ++last;
        judge(std::span<const Listed>{first, last}, mark);
      }
    }
  });
  return marks;
}

/// The unmarked rows, then the marked.
Groups<std::uint32_t> split_rows(const Buffer<bool>& marks) {
  return group<std::uint32_t>(2, marks.size(), [&](std::size_t row, auto&& emit) {
    emit(marks[row] ? 1 : 0, static_cast<std::uint32_t>(row));
  });
}

/// Whether every edge runs up, or every edge runs down, so that none can mirror another.
bool runs_one_way(const Graph& graph) {
  return std::ranges::equal(graph.sources, graph.targets, std::less_equal<>{}) ||
         std::ranges::equal(graph.sources, graph.targets, std::greater_equal<>{});
}

}  // namespace

void fold_mirrors(Graph& graph) {
  if (graph.mirrors) return;
  graph.mirrors = 0;
  if (runs_one_way(graph)) return;
  const WeightOrder lighter{graph};
  const auto marks = mark_in_bundles(graph, [&](std::span<const Listed> bundle, const auto& mark) {
    std::array<std::uint32_t, 2> unpaired{};  // Of the current weight, by way.
    for (std::size_t i = 0; i < bundle.size(); ++i) {
      if (i > 0 && !graph.simplified && lighter(bundle[i - 1], bundle[i])) unpaired = {};
      if (std::uint32_t& opposite = unpaired[1 - bundle[i].way()]; opposite > 0) {
        --opposite;
        mark(bundle[i]);
      } else {
        ++unpaired[bundle[i].way()];
      }
    }
  });
  if (!std::ranges::contains(marks, true)) return;
  const auto rows = split_rows(marks);
  select_edges(graph, rows.items);
  graph.mirrors = static_cast<std::uint32_t>(rows[1].size());
}

void simplify(Graph& graph) {
  auto marks = mark_in_bundles(graph, [](std::span<const Listed> bundle, const auto& mark) {
    std::array<bool, 2> taken{};
    for (const Listed& edge : bundle) {
      if (std::exchange(taken[edge.way()], true)) mark(edge);
    }
  });
  parallel_each(marks.size(), [&](std::size_t row) {
    if (graph.sources[row] == graph.targets[row]) marks[row] = true;
  });
  select_edges(graph, split_rows(marks)[0]);
  graph.simplified = true;
}

}  // namespace blockgraph
