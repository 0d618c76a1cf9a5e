#include "blockgraph/job/update/edit.hpp"

#include <bit>
#include <mutex>

#include "blockgraph/graph/merge.hpp"
#include "blockgraph/graph/name_pool.hpp"
#include "blockgraph/graph/repeats.hpp"
#include "blockgraph/job/update/removal.hpp"
#include "blockgraph/support/parallel.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

using Numbers = Buffer<std::uint32_t>;
using List = std::span<const std::uint32_t>;

constexpr std::size_t most_shown = 5;

/// Those in either list, ascending, without `absent`.
Numbers united(List some, List more) {
  Numbers all;
  for (const List list : {some, more}) all.append(list);
  std::ranges::sort(all);
  all.resize(static_cast<std::size_t>(
      std::remove(all.begin(), std::unique(all.begin(), all.end()), absent) - all.begin()));
  return all;
}

/// The base's rows, not yet removed, that touch a vertex that is `going` or join two vertices that
/// an edge of the edit joins.
Numbers touched_rows(const BlockGraph& base, const Changes& changes, const Edit& edit, List going) {
  std::vector<std::uint64_t> pairs;
  for (const Graph* graph : {&edit.added, &edit.removed}) {
    const Numbers ranks = ranks_in_base(base, changes, graph->ids);
    for (std::size_t row = 0; row < graph->sources.size(); ++row)
      pairs.push_back(pair_key(ranks[rank(graph->sources[row])], ranks[rank(graph->targets[row])]));
  }
  std::ranges::sort(pairs);
  // One bit of a hash spares nearly every row the search.
  const int bits = std::bit_width(64 * pairs.size() + 1);
  const auto hash = [bits](std::uint64_t pair) { return pair * 0x9e3779b97f4a7c15 >> (64 - bits); };
  std::vector<bool> sieve(std::size_t{1} << bits);
  for (const std::uint64_t pair : pairs) sieve[hash(pair)] = true;
  const Graph& table = base.table();
  std::vector<bool> goes(table.vertex_count());
  for (const std::uint32_t v : going) goes[v] = true;

  Numbers rows;
  std::mutex mutex;
  parallel_ranges(table.sources.size(), [&](std::size_t first, std::size_t last) {
    for (auto row = static_cast<std::uint32_t>(first); row < last; ++row) {
      const std::uint32_t u = rank(table.sources[row]);
      const std::uint32_t v = rank(table.targets[row]);
      const std::uint64_t pair = pair_key(u, v);
      const bool is_touched = (sieve[hash(pair)] && std::ranges::binary_search(pairs, pair)) ||
                              (!going.empty() && (goes[u] || goes[v]));
      if (!is_touched || std::ranges::binary_search(changes.removed_rows, row)) continue;
      const std::lock_guard lock{mutex};
      rows.push_back(row);
    }
  });
  std::ranges::sort(rows);
  return rows;
}

/// The rows as a graph of their own, with only the ids and values that they use.
Graph extract(const BlockGraph& base, List rows) {
  Graph part = base.table_with_attributes();
  part.origin = {};
  part.vertex_attributes.clear();
  select_edges(part, rows);
  Numbers ends;
  for (const auto& side : {part.sources, part.targets}) {
    for (const Id end : side) ends.push_back(rank(end));
  }
  select_vertices(part, united(ends, {}));
  for (Attribute& attribute : part.edge_attributes) {
    const Numbers used = united(attribute.codes, {});
    Numbers codes;
    for (const std::uint32_t code : attribute.codes) {
      const auto place = std::ranges::lower_bound(used, code) - used.begin();
      codes.push_back(code == absent ? absent : static_cast<std::uint32_t>(place));
    }
    attribute.values = attribute.values.subset(used);
    attribute.codes = std::move(codes);
  }
  return part;
}

std::size_t edges_in(Graph& graph) {
  if (!graph.directed()) fold_mirrors(graph);
  return graph.edge_count();
}

/// Returns the vertices of `part` that go.
Numbers find_vertices(const Graph& part, const Names& names, List in_base, EditOutcome& outcome) {
  Numbers found;
  for (std::uint32_t i = 0; i < names.count; ++i) {
    found.push_back(part.ids.find(names.text(i)).value_or(absent));
    if (found.back() != absent || in_base[i] != absent) {
      ++outcome.removed_vertices;
    } else if (outcome.missing_vertices++ < most_shown) {
      outcome.missing.push_back("vertex " + quote(names.text(i)));
    }
  }
  return united(found, {});
}

}  // namespace

Buffer<std::uint32_t> ranks_in_base(const BlockGraph& base, const Changes& changes,
                                    const Names& names) {
  Numbers ranks{names.count};
  parallel_each(names.count, [&](std::size_t i) {
    const auto found = base.graph.ids.find(names.text(static_cast<std::uint32_t>(i)));
    ranks[i] =
        found && !std::ranges::binary_search(changes.removed_vertices, *found) ? *found : absent;
  });
  return ranks;
}

EditOutcome apply_edit(const BlockGraph& base, Changes& changes, const Edit& edit) {
  const Numbers in_base = ranks_in_base(base, changes, edit.removed_vertices);
  const Numbers going = united(in_base, {});
  const Numbers rows = touched_rows(base, changes, edit, going);
  Graph part = merge(extract(base, rows), {}, {}, changes.added).graph;
  const std::size_t before = edges_in(part);

  EditOutcome outcome;
  const Numbers vertices = find_vertices(part, edit.removed_vertices, in_base, outcome);
  const std::vector<bool> removal =
      find_edges(part, edit.removed, edit.direction, [&](const std::string& edge) {
        if (outcome.missing_edges++ < most_shown) outcome.missing.push_back(edge);
      });
  const auto goes = [&](Id v) { return std::ranges::binary_search(vertices, rank(v)); };
  Numbers dropped;
  for (std::uint32_t row = 0; row < part.sources.size(); ++row) {
    if (removal[row] || goes(part.sources[row]) || goes(part.targets[row])) dropped.push_back(row);
  }
  part = merge(part, dropped, vertices, {}).graph;
  const std::size_t between = edges_in(part);

  part.mirrors.reset();
  part = merge(part, {}, {}, edit.added).graph;
  if (part.simplified) simplify(part);
  if (base.graph.mirrors) fold_mirrors(part);
  outcome.removed_edges = before - between;
  outcome.added_edges = part.edge_count() - between;
  changes.removed_rows = united(changes.removed_rows, rows);
  changes.removed_vertices = united(changes.removed_vertices, going);
  changes.added = std::move(part);
  return outcome;
}

}  // namespace blockgraph
