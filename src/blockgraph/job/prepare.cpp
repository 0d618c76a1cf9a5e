#include "blockgraph/job/prepare.hpp"

#include "blockgraph/graph/documents.hpp"
#include "blockgraph/graph/filter.hpp"
#include "blockgraph/graph/repeats.hpp"
#include "blockgraph/io/coordinates.hpp"
#include "blockgraph/io/store.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/parallel.hpp"
#include "blockgraph/support/progress.hpp"
#include "blockgraph/support/stopwatch.hpp"
#include "blockgraph/support/words.hpp"
#include "partitioners/common/routing.hpp"

namespace blockgraph {
namespace {

/// Below this many vertices for each, more workers cost more than they bring.
constexpr std::uint32_t vertices_per_worker = 16;

std::vector<Condition> conditions_of(const GraphOptions& options) {
  std::vector<Condition> all;
  for (const std::string& text : options.filter) all.append_range(parse_conditions(text));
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
  if (!graph.directed() && options.read.ranks == nullptr) fold_mirrors(graph);
  return kept;
}

/// The store's table, with only the attributes that the job reads, all checked.
Graph table_of(const BlockGraph& store, const GraphOptions& options) {
  ReadOptions read = read_options(options);
  read.attributes.push_back(read.weight);
  BlockGraph wanted{.graph = store.graph, .integrity = store.integrity};
  keep_attributes(wanted.graph, read);
  return wanted.table_with_attributes();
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

/// A document's ids follow its subtrees, and a grid's tiles lie on a map. Empty for other graphs.
std::string method_for_documents(const Graph& graph) {
  const auto has = [&](std::initializer_list<const char*> names) {
    return std::ranges::all_of(names, [&](const char* name) {
      return find_attribute(graph.vertex_attributes, name) != nullptr;
    });
  };
  if (has({xml_attribute::tag, xml_attribute::line, xml_attribute::offset})) return "range";
  return has({grid_attribute::shape, grid_attribute::heights, "x", "y"}) ? "2d" : "";
}

Prepared prepare_from_store(const GraphSource& source, PartitionOptions options) {
  Stopwatch watch;
  BlockGraph store = open_source(source);
  GraphOptions wanted = source.options;
  const bool same_partition = (options.method.empty() || options.method == store.method) &&
                              (options.blocks == 0 || options.blocks == store.blocks.size()) &&
                              options.seed.value_or(store.seed) == store.seed &&
                              options.inputs == PartitionInputs{};
  const bool same_edges =
      wanted.directed.value_or(store.graph.directed()) == store.graph.directed() &&
      wanted.filter.empty() && (!wanted.simplify || store.graph.simplified) &&
      !changes_weight(store.graph, wanted);
  if (same_partition && same_edges) {
    choose_direction(store.graph, wanted);
    return {std::move(store), watch.lap(), 0};
  }
  // A vertex cut places rows of the table, so other rows need another cut.
  const bool keeps_blocks = same_partition && !store.vertex_cut;
  if (same_partition && store.vertex_cut)
    options = {store.method, static_cast<BlockIndex>(store.blocks.size()), store.seed,
               options.workers};
  if (!keeps_blocks) wanted = for_partitioner(wanted, options);
  Graph graph = table_of(store, wanted);
  const auto kept = shape(graph, wanted, false);
  Prepared prepared{.load_seconds = watch.lap()};
  if (keeps_blocks) {
    prepared.graph = cut_like(store, {std::move(graph), stored_assignment(store, kept)});
  } else {
    prepared.graph = partition(std::move(graph), options);
  }
  prepared.partition_seconds = watch.lap();
  return prepared;
}

}  // namespace

Partitioner partitioner_for(const PartitionOptions& options) {
  if (options.partitioner) return *options.partitioner;
  const PartitionInputs& inputs = options.inputs;
  const bool has_map = !inputs.coordinates.empty() || !inputs.axes.empty();
  const char* implied = !inputs.file.empty() ? "file" : has_map ? "2d" : default_partitioner;
  Partitioner partitioner = find_partitioner(options.method.empty() ? implied : options.method);
  const std::string& name = partitioner.name;
  const auto require = [&](bool sound, const std::string& problem) {
    if (!sound) throw UsageError{"the partitioner " + quote(name) + " " + problem + "."};
  };
  require(name != "file" || !inputs.file.empty(),
          "needs a file of blocks. Name it with --partition-file");
  require(inputs.file.empty() || partitioner.reads_file,
          "reads no --partition-file. Use --partitioner file");
  require(!has_map || partitioner.reads_coordinates, "reads no coordinates. Use --partitioner 2d");
  require(inputs.coordinates.empty() || inputs.axes.empty(),
          "takes --coordinates or --axes. Keep one");
  require(
      !inputs.range_buckets || (partitioner.router != nullptr && partitioner.router->uses_buckets),
      "has no --buckets. Use bhp or ecbhp");
  return partitioner;
}

GraphOptions for_partitioner(GraphOptions wanted, const PartitionOptions& options) {
  const auto& axes = options.inputs.axes;
  wanted.read.attributes.append_range(axes.empty() ? partitioner_for(options).attributes : axes);
  return wanted;
}

PartitionOptions with_coordinates(PartitionOptions options, const GraphSource& source) {
  if (partitioner_for(options).reads_coordinates && options.inputs == PartitionInputs{} &&
      source.paths.size() == 1)
    options.inputs.coordinates = coordinates_beside(source.paths[0]);
  return options;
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
  const bool is_open = options.method.empty() && options.inputs == PartitionInputs{};
  const Partitioner partitioner =
      is_open ? find_partitioner(method_for_documents(graph)) : partitioner_for(options);
  if (options.blocks > most_blocks)
    throw UsageError{"a graph can have at most " + counted(most_blocks, "block")};
  if (!graph.directed()) fold_mirrors(graph);

  const ProgressPhase phase{"partitioning"};
  const unsigned workers =
      options.workers != 0
          ? options.workers
          : std::clamp(graph.vertex_count() / vertices_per_worker, 1U, available_cores());
  const PartitionRequest request{graph, options.blocks, workers, options.seed.value_or(1),
                                 options.inputs};
  const Assignment assignment = checked_assignment(partitioner, request);
  BlockGraph blocks = cut_into_blocks(std::move(graph), assignment, partitioner.name);
  blocks.seed = request.seed;
  return blocks;
}

Prepared prepare(const GraphSource& source, const PartitionOptions& options,
                 const std::function<void(Graph&)>& vet) {
  if (is_store(source)) return prepare_from_store(source, options);
  Stopwatch watch;
  Graph graph = load({source.paths, source.recipe, for_partitioner(source.options, options)});
  if (vet) vet(graph);
  const double load_seconds = watch.lap();
  return {partition(std::move(graph), with_coordinates(options, source)), load_seconds,
          watch.lap()};
}

Prepared prepare_share(const GraphSource& source, PartitionOptions options,
                       const std::function<void(Graph&)>& vet, Ranks& ranks) {
  options.workers = ranks.workers();
  const Partitioner partitioner = partitioner_for(options);
  const std::string obstacle = is_store(source)            ? "the job changes the store's blocks"
                               : source.recipe             ? "it is generated"
                               : !partitioner.takes_shares ? partitioner.name + " needs all of it"
                               : !can_be_shared(source.paths, source.options.read)
                                   ? "its format cannot be read in runs"
                                   : "";
  if (!obstacle.empty()) {
    Prepared whole = prepare(source, options, vet);
    if (!whole.graph.integrity) {
      whole.graph.graph.origin.notes.push_back(
          "every rank held the whole graph, because " + obstacle +
          "; with a store from `blockgraph partition`, each maps only its own blocks");
    }
    return whole;
  }
  Stopwatch watch;
  GraphSource shared = source;
  shared.options.read.ranks = &ranks;
  Graph share = load(shared);
  // Which edges mirror each other depends on weights, even those that `vet` drops.
  const bool keeps_weights = [&](Graph copy) {
    vet(copy);
    return copy.weighted();
  }(share);
  Prepared prepared{.load_seconds = watch.lap()};

  const ProgressPhase phase{"partitioning"};
  const PartitionRequest request{
      share, options.blocks, options.workers, options.seed.value_or(1), options.inputs, &ranks};
  Assignment assignment = checked_assignment(partitioner, request);
  prepared.shard =
      std::make_unique<Shard>(std::move(share), std::move(assignment), keeps_weights, ranks);
  prepared.graph = std::move(prepared.shard->graph);
  prepared.graph.method = partitioner.name;
  prepared.graph.seed = request.seed;
  prepared.partition_seconds = watch.lap();
  return prepared;
}

}  // namespace blockgraph
