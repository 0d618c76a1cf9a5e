#include "blockgraph/graph/merge.hpp"

#include <numeric>

#include "blockgraph/graph/name_pool.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/parallel.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

using Places = Buffer<std::uint32_t>;
using List = std::span<const std::uint32_t>;

struct MergedNames {
  Names names;
  Places first;
  Places second;
};

/// Appends the numbers from `first` to `last` that `dropped` does not list.
void append_range(Places& to, std::size_t first, std::size_t last, List dropped = {}) {
  for (auto gap = std::ranges::lower_bound(dropped, first); first < last; ++gap) {
    const std::size_t end = gap != dropped.end() ? std::min<std::size_t>(*gap, last) : last;
    std::uint32_t* run = to.extend(end - first);
    std::iota(run, to.end(), static_cast<std::uint32_t>(first));
    first = end + 1;
    if (gap == dropped.end()) break;
  }
}

MergedNames merge_names(const Names& first, List dropped, const Names& second) {
  MergedNames merged{first};
  Names::Digits digits;
  for (std::uint32_t i = 0; i < second.count; ++i)
    merged.second.push_back(first.find(second.view(i, digits)).value_or(absent));
  if (dropped.empty() && !std::ranges::contains(merged.second, absent)) {
    append_range(merged.first, 0, first.count);
    return merged;
  }
  // One name can change the order of all, between that of values and that of bytes.
  Places kept;
  append_range(kept, 0, first.count, dropped);
  std::array<NameColumn, 2> columns;
  for (const std::uint32_t i : kept) columns[0].push(first.view(i, digits));
  for (std::uint32_t i = 0; i < second.count; ++i) columns[1].push(second.view(i, digits));
  NamePool pool;
  for (NameColumn& column : columns) pool.resolve(column);
  merged.names = pool.finish({columns[0].handles(), columns[1].handles()});
  merged.first.resize(first.count, absent);
  for (std::size_t i = 0; i < kept.size(); ++i) merged.first[kept[i]] = columns[0].handles()[i];
  std::ranges::copy(columns[1].handles(), merged.second.begin());
  return merged;
}

/// Reads each listed row from the graph that it is in.
template <class T, class First, class Second>
Buffer<T> by_row(List rows, std::size_t first_rows, const First& first, const Second& second) {
  Buffer<T> items{rows.size()};
  parallel_each(rows.size(), [&](std::size_t i) {
    items[i] = rows[i] < first_rows ? static_cast<T>(first(rows[i]))
                                    : static_cast<T>(second(rows[i] - first_rows));
  });
  return items;
}

/// A graph without weights has missing ones.
Weights merge_weights(const Graph& first, const Graph& second, List rows) {
  const auto weights_of = [](const Graph& graph) -> Weights {
    if (graph.weighted() || graph.sources.empty()) return graph.weights;
    return Array<double>{Buffer<double>{graph.sources.size(), WeightColumn::missing}};
  };
  return std::visit(
      [&]<class A, class B>(const Array<A>& a, const Array<B>& b) -> Weights {
        using T = std::common_type_t<A, B>;
        return narrowed(Array<T>{by_row<T>(
            rows, a.size(), [&](std::size_t i) { return a[i]; },
            [&](std::size_t i) { return b[i]; })});
      },
      weights_of(first), weights_of(second));
}

/// Calls `codes_of(first_code, second_code)` for each attribute of either graph. Those give the
/// code of a row among the merged values.
template <class CodesOf>
std::vector<Attribute> merge_attributes(const std::vector<Attribute>& firsts,
                                        const std::vector<Attribute>& seconds,
                                        const CodesOf& codes_of) {
  std::vector<Attribute> all;
  const auto add = [&](const Attribute& model, const Attribute* first, const Attribute* second) {
    MergedNames values = merge_names(first != nullptr ? first->values : Names{}, {},
                                     second != nullptr ? second->values : Names{});
    const auto reader = [](const Attribute* attribute, const Places& ranks) {
      return [attribute, &ranks](std::size_t row) {
        return attribute == nullptr || attribute->codes[row] == absent
                   ? absent
                   : ranks[attribute->codes[row]];
      };
    };
    all.push_back({model.name, values.names,
                   codes_of(reader(first, values.first), reader(second, values.second)),
                   model.decimal_mark});
  };
  for (const Attribute& first : firsts) add(first, &first, find_attribute(seconds, first.name));
  for (const Attribute& second : seconds) {
    if (find_attribute(firsts, second.name) == nullptr) add(second, nullptr, &second);
  }
  return all;
}

void merge_columns(std::vector<std::string>& columns, const std::vector<Attribute>& attributes) {
  for (const Attribute& attribute : attributes) {
    const auto same = [&](const std::string& name) { return same_letters(name, attribute.name); };
    if (std::ranges::none_of(columns, same)) columns.push_back(attribute.name);
  }
}

void merge_flaws(Graph& graph, const Graph& second, List rows, std::size_t first_rows) {
  for (const auto member : {&Graph::first_missing_weight, &Graph::first_negative_weight}) {
    WeightFlaw& flaw = graph.*member;
    follow(flaw, rows);
    if (!flaw.description.empty()) continue;
    flaw = {(second.*member).edge + first_rows, (second.*member).description};
    follow(flaw, rows);
  }
}

}  // namespace

Merged merge(const Graph& first, List dropped_rows, List dropped_vertices, const Graph& second) {
  const std::size_t first_rows = first.sources.size();
  const std::size_t all_rows = first_rows + second.sources.size();
  if (all_rows - dropped_rows.size() > most_elements ||
      std::uint64_t{first.vertex_count()} + second.vertex_count() - dropped_vertices.size() >
          most_elements) {
    throw InputError{"a graph can have at most 2^31 - 2 vertices, and as many edges"};
  }
  MergedNames ids = merge_names(first.ids, dropped_vertices, second.ids);
  Merged merged{first, std::move(ids.first), std::move(ids.second)};
  Graph& graph = merged.graph;
  graph.ids = ids.names;

  Places& rows = merged.rows;
  const bool folded = first.mirrors && second.mirrors;
  const std::size_t first_mirror = first_rows - (folded ? *first.mirrors : 0);
  const std::size_t second_mirror = all_rows - (folded ? *second.mirrors : 0);
  rows.reserve(all_rows);
  append_range(rows, 0, first_mirror, dropped_rows);
  append_range(rows, first_rows, second_mirror);
  const std::size_t unfolded = rows.size();
  append_range(rows, first_mirror, first_rows, dropped_rows);
  append_range(rows, second_mirror, all_rows);
  graph.mirrors =
      folded ? std::optional{static_cast<std::uint32_t>(rows.size() - unfolded)} : std::nullopt;

  for (const auto end : {&Graph::sources, &Graph::targets}) {
    graph.*end = by_row<Id>(
        rows, first_rows,
        [&](std::size_t row) { return merged.first_ranks[rank((first.*end)[row])]; },
        [&](std::size_t row) { return merged.second_ranks[rank((second.*end)[row])]; });
  }
  if (!first.weighted()) graph.weight_name = second.weight_name;
  if (graph.weighted()) graph.weights = merge_weights(first, second, rows);
  merge_flaws(graph, second, rows, first_rows);

  graph.edge_attributes =
      merge_attributes(first.edge_attributes, second.edge_attributes,
                       [&](const auto& of_first, const auto& of_second) {
                         return by_row<std::uint32_t>(rows, first_rows, of_first, of_second);
                       });
  graph.vertex_attributes =
      merge_attributes(first.vertex_attributes, second.vertex_attributes,
                       [&](const auto& of_first, const auto& of_second) {
                         Places codes{graph.vertex_count(), absent};
                         parallel_each(first.vertex_count(), [&](std::size_t v) {
                           if (merged.first_ranks[v] != absent)
                             codes[merged.first_ranks[v]] = of_first(v);
                         });
                         for (std::uint32_t v = 0; v < second.vertex_count(); ++v) {
                           if (of_second(v) != absent) codes[merged.second_ranks[v]] = of_second(v);
                         }
                         return codes;
                       });
  merge_columns(graph.origin.edge_columns, second.edge_attributes);
  merge_columns(graph.origin.vertex_columns, second.vertex_attributes);
  return merged;
}

}  // namespace blockgraph
