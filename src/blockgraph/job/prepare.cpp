#include "blockgraph/job/prepare.hpp"

#include "blockgraph/graph/filter.hpp"
#include "blockgraph/graph/repeats.hpp"
#include "blockgraph/io/store.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/parallel.hpp"
#include "blockgraph/support/progress.hpp"
#include "blockgraph/support/stopwatch.hpp"
#include "blockgraph/support/words.hpp"
#include "partitioners/partitioner.hpp"

namespace blockgraph {
namespace {

/// Below this many vertices for each, more workers cost more than they bring.
constexpr std::uint32_t vertices_per_worker = 16;

std::vector<Condition> conditions_of(const GraphOptions& options) {
  std::vector<Condition> all;
  for (const std::string& text : options.filter)
    std::ranges::copy(parse_conditions(text), std::back_inserter(all));
  return all;
}

/// With the attributes that the filter reads.
ReadOptions read_options(const GraphOptions& options) {
  ReadOptions read = options.read;
  read.direction_is_chosen = options.directed.has_value();
  for (const Condition& condition : conditions_of(options))
    read.attributes.push_back(condition.attribute);
  return read;
}

void keep_attributes(Graph& graph, const ReadOptions& read) {
  if (read.all_attributes) return;
  for (auto* attributes : {&graph.edge_attributes, &graph.vertex_attributes}) {
    std::erase_if(*attributes, [&](const Attribute& attribute) {
      return std::ranges::none_of(
          read.attributes, [&](const auto& name) { return same_letters(name, attribute.name); });
    });
  }
}

bool changes_weight(const Graph& graph, const GraphOptions& options) {
  return !options.read.weight.empty() && !same_letters(options.read.weight, graph.weight_name);
}

void choose_direction(Graph& graph, const GraphOptions& options) {
  if (!options.directed) return;
  const Direction chosen = *options.directed ? Direction::directed : Direction::undirected;
  if (std::exchange(graph.direction, chosen) != chosen)
    graph.origin.direction_reason = "the job says so";
}

/// Applies the options. Returns the old ranks of the vertices that stay, if there was a filter.
std::optional<Buffer<std::uint32_t>> shape(Graph& graph, const GraphOptions& options,
                                           bool weight_is_read) {
  choose_direction(graph, options);
  std::optional<Buffer<std::uint32_t>> kept;
  if (!options.filter.empty()) kept = apply_filter(graph, conditions_of(options));
  if (!weight_is_read && changes_weight(graph, options)) {
    const std::string& name = options.read.weight;
    const Attribute* attribute = find_attribute(graph.edge_attributes, name);
    if (attribute == nullptr) {
      throw UsageError{graph.origin.name + " has no column " + quote(name) +
                       " to take weights from. " + suggestion(name, graph.origin.edge_columns)};
    }
    choose_weight(graph, *attribute);
  }
  keep_attributes(graph, options.read);
  if (options.simplify && !graph.simplified) simplify(graph);
  if (!graph.directed()) fold_mirrors(graph);
  return kept;
}

/// The store's table, with only the attributes that the job reads, all checked.
Graph table_of(const BlockGraph& store, const GraphOptions& options) {
  Graph graph = store.table();
  ReadOptions read = read_options(options);
  read.attributes.push_back(read.weight);
  keep_attributes(graph, read);
  for (const auto* attributes : {&graph.edge_attributes, &graph.vertex_attributes}) {
    for (const Attribute& attribute : *attributes) store.integrity->check_attribute(attribute);
  }
  return graph;
}

BlockGraph open_source(const GraphSource& source) {
  if (source.paths.size() > 1 || !source.options.read.vertices.empty()) {
    throw UsageError{
        "a store holds a whole graph, so no other file can be read with it. Give all the "
        "files to `blockgraph partition` instead."};
  }
  return open_store(source.paths[0]);
}

Assignment stored_assignment(const BlockGraph& store,
                             const std::optional<Buffer<std::uint32_t>>& kept) {
  Assignment assignment = store.assignment();
  if (!kept) return assignment;
  for (std::size_t i = 0; i < kept->size(); ++i)
    assignment.block_of[i] = assignment.block_of[(*kept)[i]];
  assignment.block_of.resize(kept->size());
  return assignment;
}

Prepared prepare_from_store(const GraphSource& source, const PartitionOptions& options) {
  Stopwatch watch;
  BlockGraph store = open_source(source);
  const GraphOptions& wanted = source.options;
  const bool same_partition = (options.method.empty() || options.method == store.method) &&
                              (options.blocks == 0 || options.blocks == store.blocks.size()) &&
                              options.seed.value_or(store.seed) == store.seed;
  const bool same_edges =
      wanted.directed.value_or(store.graph.directed()) == store.graph.directed() &&
      wanted.filter.empty() && (!wanted.simplify || store.graph.simplified) &&
      !changes_weight(store.graph, wanted);
  if (same_partition && same_edges) {
    choose_direction(store.graph, wanted);
    return {std::move(store), watch.lap(), 0};
  }
  Graph graph = table_of(store, wanted);
  const auto kept = shape(graph, wanted, false);
  Prepared prepared{.load_seconds = watch.lap()};
  if (same_partition) {
    prepared.graph =
        cut_into_blocks(std::move(graph), stored_assignment(store, kept), store.method);
    prepared.graph.seed = store.seed;
  } else {
    prepared.graph = partition(std::move(graph), options);
  }
  prepared.partition_seconds = watch.lap();
  return prepared;
}

}  // namespace

std::vector<std::string> partitioner_names() {
  std::vector<std::string> names;
  for (const Partitioner& partitioner : partitioners()) names.emplace_back(partitioner.name);
  return names;
}

bool is_store(const GraphSource& source) {
  return std::ranges::any_of(source.paths, [](const auto& path) { return is_store(path); });
}

Graph load(const GraphSource& source) {
  const bool is_text = !source.recipe && !is_store(source);
  Graph graph = is_text         ? read_graph(source.paths, read_options(source.options))
                : source.recipe ? generate(*source.recipe)
                                : table_of(open_source(source), source.options);
  shape(graph, source.options, is_text);
  return graph;
}

BlockGraph partition(Graph graph, const PartitionOptions& options) {
  const std::string method = options.method.empty() ? partitioners().front().name : options.method;
  const auto partitioner = std::ranges::find(partitioners(), method, &Partitioner::name);
  if (partitioner == partitioners().end()) {
    throw UsageError{"unknown partitioner " + quote(method) + ". " +
                     suggestion(method, partitioner_names())};
  }
  if (options.blocks > most_blocks)
    throw UsageError{"a graph can have at most " + counted(most_blocks, "block")};
  if (!graph.directed()) fold_mirrors(graph);

  const ProgressPhase phase{"partitioning"};
  const unsigned workers =
      options.workers != 0
          ? options.workers
          : std::clamp(graph.vertex_count() / vertices_per_worker, 1U, available_cores());
  const PartitionRequest request{graph, options.blocks, workers, options.seed.value_or(1)};
  const Assignment assignment = partitioner->assign(request);
  BlockGraph blocks = cut_into_blocks(std::move(graph), assignment, method);
  blocks.seed = request.seed;
  return blocks;
}

Prepared prepare(const GraphSource& source, const PartitionOptions& options,
                 const std::function<void(Graph&)>& vet) {
  if (is_store(source)) return prepare_from_store(source, options);
  Stopwatch watch;
  Graph graph = load(source);
  if (vet) vet(graph);
  const double load_seconds = watch.lap();
  return {partition(std::move(graph), options), load_seconds, watch.lap()};
}

}  // namespace blockgraph
