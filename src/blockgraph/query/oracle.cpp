#include "blockgraph/query/oracle.hpp"

#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>

#include "blockgraph/graph/fingerprint.hpp"
#include "blockgraph/job/job_terms.hpp"
#include "blockgraph/job/plugin.hpp"
#include "blockgraph/query/index_keeper.hpp"
#include "blockgraph/query/ranks_of.hpp"
#include "blockgraph/support/memory.hpp"
#include "blockgraph/support/stopwatch.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

constexpr double largest_default_index = 2e9;
constexpr std::uint64_t many_queries = 1000;
constexpr std::uint32_t least_block_size = 4000;

void ask_for_drawings(const Job& job, QuerySetup& setup) {
  for (const auto& [key, path] : job.query.drawings) setup.drawings[key];
}

std::shared_ptr<AnyQuery> bind_query(const QueryKind& kind, QuerySetup& setup) {
  std::shared_ptr<AnyQuery> program = kind.make(setup);
  setup.check_complete(kind.name, "query");
  for (const auto& [key, drawing] : setup.drawings) {
    if (!drawing) throw UsageError{fmt::format("{} makes no --{}. Leave it out.", kind.name, key)};
  }
  program->name = kind.name;
  program->needs.rows |= setup.reads_edge_attributes();
  return program;
}

/// For a program that needs all of a vertex's edges in one place: the block that owns it.
BlockGraph without_vertex_cut(const BlockGraph& graph) {
  Assignment owners = graph.assignment();
  owners.block_of_edge.reset();
  BlockGraph gathered = cut_into_blocks(graph.table_with_attributes(), owners, graph.method);
  gathered.seed = graph.seed;
  return gathered;
}

Job with_defaults(Job job, const QueryKind& kind) {
  job.program = kind.name;
  if (job.graph.recipe || is_store(job.graph)) return job;
  for (const auto& [key, value] : kind.defaults) job.settings.emplace(key, value);
  if (!kind.defaults.empty()) {
    const Job completed = make_job(job.settings);
    job.graph = completed.graph;
    job.partition = completed.partition;
  }
  return job;
}

}  // namespace

QueryKind kind_of(const Job& job) {
  if (!job.plugin.empty()) load_plugin(job.plugin);
  if (job.query.kind.empty()) {
    std::vector<std::string> names;
    for (const QueryKind& kind : registered_kinds()) names.push_back(kind.name);
    throw UsageError{located(job.file.string(),
                             "name a kind of query (in a job file, as `kind` under `query`): " +
                                 alternatives(names) + ".")};
  }
  const auto named = job.settings.find("query.kind");
  return find_kind(job.query.kind, named == job.settings.end() ? "" : named->second.place);
}

std::vector<Parameter> parameters_of(const QueryKind& kind) {
  std::vector<Parameter> all;
  for (const auto& [name, help] : kind.syntax.fields) all.push_back({name, help});
  QuerySetup setup;
  kind.make(setup);
  all.append_range(setup.declared());
  return all;
}

std::vector<std::string> words_of(const Syntax& syntax, std::vector<std::string> fields) {
  if (syntax.words.size() <= fields.size()) return fields;
  const std::size_t each = syntax.words.size() / fields.size();
  std::vector<std::string> words;
  for (std::size_t field = 0; field < fields.size(); ++field) {
    std::vector<std::string> parts;
    boost::split(parts, fields[field], [](char c) { return c == ',' || c == ' ' || c == '\t'; });
    std::erase(parts, "");
    if (parts.size() != each) {
      throw BadQuery{
          BadQuery::Fault::malformed,
          fmt::format("{} must be {}, not {}", syntax.fields[field].name,
                      fmt::join(std::span{syntax.words}.subspan(field * each, each), ","),
                      quote(fields[field]))};
    }
    words.append_range(parts);
  }
  return words;
}

Oracle::Oracle(const Job& job)
    : kind_{kind_of(job)}, job_{with_defaults(job, kind_)}, arguments_{job.query.arguments} {
  for (const auto& field : kind_.syntax.fields) arguments_.erase(field.name);
  QuerySetup setup{arguments_};
  ask_for_drawings(job_, setup);
  const BoundProgram listed{bind_query(kind_, setup), setup};
  if (!job_.checkpoint.folder.empty())
    throw UsageError{"queries take no checkpoints. Leave out `checkpoint`."};
  Ranks& ranks = ranks_of(job_);
  if (ranks.rank == 0) check_paths(job_);
  if (job_.run.cluster != nullptr) {
    agree(cluster_terms(job_, ranks), ranks);
    job_.partition.workers = ranks.workers();
  }

  GraphSource source = job_.graph;
  source.options.read.attributes = setup.attributes();
  source.options.read.all_attributes = setup.reads_all_attributes;
  Prepared prepared =
      blockgraph::prepare(source, job_.partition, [&](Graph& graph) { vet(graph, listed); });
  outcome = {std::move(prepared.graph)};
  outcome.seconds = {.load = prepared.load_seconds, .partition = prepared.partition_seconds};
  check_needs(kind_.name, listed.program->needs, graph().graph, graph().weight_summary);
  if (graph().vertex_cut && !listed.program->needs.vertex_cut) {
    const Stopwatch watch;
    outcome.graph = without_vertex_cut(graph());
    outcome.seconds.partition += watch.seconds();
    notes.emplace_back("the vertex cut became an edge cut, with the same owners");
  }
  check_ranks_agree();
  outcome.rank = ranks.rank;
}

void Oracle::cut_finer() {
  const BlockIndex blocks =
      std::min(kind_.wanted_blocks, graph().graph.vertex_count() / least_block_size);
  const bool cuts_well = graph().quality.boundary_vertices < graph().graph.vertex_count() / 20;
  if (is_store(job_.graph) || job_.partition.blocks != 0 || graph().method != default_partitioner ||
      !cuts_well || blocks <= graph().blocks.size())
    return;
  PartitionOptions options = job_.partition;
  options.blocks = blocks;
  outcome.graph = partition(graph().graph, options);
  check_ranks_agree();
}

void Oracle::check_ranks_agree() const {
  Ranks& ranks = ranks_of(job_);
  if (ranks.size > 1)
    agree({{"the checksum of the blocks", std::to_string(fingerprint(graph()))}}, ranks);
}

void Oracle::prepare(std::uint64_t queries) {
  Stopwatch watch;
  // Every rank must choose the same method, and admit the same queries.
  Ranks& ranks = ranks_of(job_);
  queries = ranks.broadcast(0, queries);
  if (queries >= many_queries) cut_finer();
  outcome.seconds.partition += watch.lap();
  const auto free = static_cast<double>(std::ranges::min(ranks.gather(available_memory())));
  job_.run.memory = job_.query.memory.value_or(free / 2);
  IndexKeeper keeper{job_, outcome.graph};
  QuerySetup setup{arguments_, &graph(), &keeper};
  ask_for_drawings(job_, setup);
  setup.queries = queries;
  setup.index_memory = job_.query.index_memory.value_or(std::min(largest_default_index, free / 4));
  program_ = bind_query(kind_, setup);
  stand_in_ = setup.stand_in;
  drawings = setup.drawings;
  method = setup.method;
  parameters = setup.declared();
  for (Parameter& parameter : parameters) {
    if (parameter.name == "method" && !method.empty()) parameter.values = {method};
  }
  notes.append_range(setup.notes);
  has_local_index_ = !setup.preparations.empty();
  notes.append_range(keeper.notes());
  index_bytes = keeper.bytes();
  (index_bytes > 0 ? outcome.seconds.index : outcome.seconds.load) += watch.lap();

  provide(stand_in_ ? *stand_in_ : outcome.graph, program_->needs);
  outcome.seconds.partition += watch.lap();
}

std::optional<Verdict> Oracle::pose(std::span<const std::string_view> words, Bytes& request) const
    try {
  program_->read({words, graph()}, request);
  return std::nullopt;
} catch (const BadQuery& bad) {
  return verdict_on(bad);
} catch (const std::exception& error) {
  return Verdict{Status::failed, kind_.name + " failed to read the query: " + error.what()};
}

Verdict Oracle::settle(std::span<const char> request, const Reply& reply) const try {
  if (reply.ending == Ending::failed)
    return {Status::failed, {reply.body.begin(), reply.body.end()}};
  if (reply.ending == Ending::timed_out) {
    return {Status::timed_out,
            fmt::format("the query took over {} s. Raise --timeout, or choose another --method",
                        job_.run.timeout)};
  }
  Verdict verdict;
  program_->report(Decoder{request}, Decoder{reply.body}, verdict.answer);
  if (columns().empty() || verdict.answer.cells.size() % columns().size() != 0) {
    throw RunError{"a row needs one value for each of its " + counted(columns().size(), "column")};
  }
  if (verdict.answer.unreachable) verdict.status = Status::unreachable;
  return verdict;
} catch (const std::exception& error) {
  return {Status::failed, kind_.name + " failed to report: " + error.what()};
}

void Oracle::answer(Feed& feed, const Listener& listener) {
  Stopwatch watch;
  const auto on_ready = [&] {
    (has_local_index_ ? outcome.seconds.index : outcome.seconds.load) += watch.lap();
    if (listener.on_ready) listener.on_ready();
  };
  Served served = answer_queries(stand_in_ ? *stand_in_ : graph(), program_, feed, job_.run,
                                 {on_ready, listener.on_replies});
  outcome.seconds.compute += watch.lap();
  Result& result = outcome.result.emplace();
  result.metrics = std::move(served.metrics);
  for (const auto& by_worker : ranks_of(job_).gather(result.metrics.by_worker)) {
    for (std::size_t worker = 0; worker < by_worker.size(); ++worker) {
      if (!by_worker[worker].empty()) result.metrics.by_worker.at(worker) = by_worker[worker];
    }
  }
  if (job_.run.cluster != nullptr)
    outcome.peak_memory_by_rank = job_.run.cluster->gather(peak_memory());
  result.worker_memory = served.worker_memory;
  result.schedule = program_->order_free ? job_.run.schedule : Schedule::lockstep;
}

}  // namespace blockgraph
