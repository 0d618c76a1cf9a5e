#include "blockgraph/job/report.hpp"

#include <nlohmann/json.hpp>

#include "blockgraph/version.hpp"

namespace blockgraph {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Cell& cell, const Names& ids) {
  if (std::holds_alternative<std::monostate>(cell)) return nullptr;
  if (const auto* integer = std::get_if<Int128>(&cell);
      integer != nullptr && static_cast<std::int64_t>(*integer) == *integer) {
    return static_cast<std::int64_t>(*integer);
  }
  if (const auto* real = std::get_if<double>(&cell)) return *real;
  return cell_text(cell, ids);
}

Json typed(const std::string& text, const Key* key, const Parameter* parameter) {
  const auto is = [&](Key::Kind of_key, Parameter::Kind of_parameter) {
    return key != nullptr ? key->kind == of_key
                          : parameter != nullptr && parameter->kind == of_parameter;
  };
  if (is(Key::Kind::integer, Parameter::Kind::integer)) return parse_integer(text).value_or(0);
  if (is(Key::Kind::boolean, Parameter::Kind::flag)) return parse_boolean(text).value_or(false);
  if (parameter != nullptr && parameter->kind == Parameter::Kind::real)
    return parse_real(text).value_or(0);
  return names_files(key) && text != "-" ? std::filesystem::absolute(text).string() : text;
}

/// With everything that was chosen filled in, and with whole paths, so that it runs again anywhere.
Json resolved_job(const Job& job, const Outcome& outcome) {
  Settings settings = job.settings;
  const BlockGraph& graph = outcome.graph;
  const auto choice = [](const char* key, auto value) {
    return find_key(key)->choices[static_cast<std::size_t>(value)];
  };
  if (graph.graph.direction != Direction::undeclared)
    settings["graph.directed"] = graph.graph.directed() ? "true" : "false";
  if (job.graph.recipe) {
    settings["graph.generate.scale"] = std::to_string(job.graph.recipe->scale);
    settings["graph.generate.seed"] = std::to_string(job.graph.recipe->seed);
  }
  settings["partition.method"] = graph.method;
  settings["partition.blocks"] = std::to_string(graph.blocks.size());
  settings["partition.seed"] = std::to_string(graph.seed);
  if (outcome.result) {
    const std::size_t ranks = std::max<std::size_t>(outcome.peak_memory_by_rank.size(), 1);
    settings["workers"] = std::to_string(outcome.result->metrics.by_worker.size() / ranks);
    for (const char* own : {"rank", "address"}) settings.erase(own);
    settings["transport"] = choice("transport", job.run.transport);
    settings["schedule"] = choice("schedule", outcome.result->schedule);
  }

  Json config = Json::object();
  const auto put = [&](std::string name, const std::vector<std::string>& texts, const Key* key,
                       const Parameter* parameter) {
    std::ranges::replace(name, '.', '/');
    Json& slot = config[Json::json_pointer{"/" + name}];
    for (const std::string& text : texts) slot.push_back(typed(text, key, parameter));
    if (texts.size() == 1) slot = Json(slot[0]);
  };
  for (const Key& key : job_keys()) {
    if (const auto found = settings.find(key.name); found != settings.end())
      put(key.name, found->second.values, &key, nullptr);
  }
  for (const Parameter& parameter : outcome.parameters)
    put("program." + parameter.name, parameter.values, nullptr, &parameter);
  return config;
}

void add_counters(Json& into, const Counters& counters) {
  into["block_steps"] = counters.steps;
  into["edges_scanned"] = counters.edges_scanned;
  into["bytes_between_workers"] = counters.bytes;
  into["messages"] = {{"within_block", counters.within_block},
                      {"between_blocks", counters.between_blocks},
                      {"between_workers", counters.between_workers},
                      {"between_workers_before_combining", counters.for_workers}};
}

/// As text, a round to a line: a tree of a hundred thousand rounds would outweigh a small graph.
std::string per_round(const RunMetrics& metrics) {
  std::string text = "[";
  for (std::size_t round = 0; round < metrics.recorded_rounds(); ++round) {
    Json entry{{"round", metrics.first_round + round}};
    add_counters(entry, metrics.of_round(round));
    for (const auto& records : metrics.by_worker) {
      entry["compute_seconds"].push_back(records[round].compute_seconds);
      entry["wait_seconds"].push_back(records[round].wait_seconds);
    }
    text += (round == 0 ? "\n    " : ",\n    ") + entry.dump();
  }
  return text + "]";
}

}  // namespace

std::string report_text(const Job& job, const Outcome& outcome) {
  const BlockGraph& blocks = outcome.graph;
  const Graph& graph = blocks.graph;
  const Seconds& seconds = outcome.seconds;
  const RunMetrics none;
  const RunMetrics& metrics = outcome.result ? outcome.result->metrics : none;
  Json report{{"graph",
               {{"vertices", graph.vertex_count()},
                {"edges", graph.edge_count()},
                {"directed", graph.directed()},
                {"notes", graph.origin.notes}}},
              {"partition",
               {{"method", blocks.method},
                {"blocks", blocks.blocks.size()},
                {"cut_edges", blocks.quality.cut_edges},
                {"boundary_vertices", blocks.quality.boundary_vertices},
                {"ghosts", blocks.quality.ghosts},
                {"vertex_cut", blocks.vertex_cut},
                {"replication_factor", blocks.replication_factor()},
                {"vertex_imbalance", blocks.vertex_imbalance()},
                {"edge_imbalance", blocks.edge_imbalance()}}},
              {"seconds",
               {{"load", seconds.load},
                {"partition", seconds.partition},
                {"compute", seconds.compute},
                {"verify", seconds.verify},
                {"write", seconds.write},
                {"total", seconds.total}}},
              {"result", Json::object()},
              {"rounds", metrics.rounds}};
  if (outcome.result) {
    for (const Fact& fact : outcome.result->facts)
      report["result"][fact.name] = json_of(fact.value, graph.ids);
  }
  add_counters(report, metrics.total());
  report["peak_memory_bytes"] = outcome.peak_memory;
  if (!outcome.peak_memory_by_rank.empty())
    report["peak_memory_bytes_by_rank"] = outcome.peak_memory_by_rank;
  report["recoveries"] = outcome.result ? outcome.result->recoveries : 0;
  report["notes"] = outcome.notes;
  report["config"] = resolved_job(job, outcome);
  report["version"] = BLOCKGRAPH_VERSION;
  std::string text = report.dump(2, ' ', false, Json::error_handler_t::replace);
  text.resize(text.rfind('\n'));
  return text + ",\n  \"per_round\": " + per_round(metrics) + "\n}\n";
}

}  // namespace blockgraph
