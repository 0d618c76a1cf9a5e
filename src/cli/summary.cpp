#include "cli/summary.hpp"

#include <fmt/format.h>

#include "blockgraph/support/words.hpp"

namespace blockgraph::cli {
namespace {

std::string fact_text(const Cell& value, const Names& ids) {
  if (const auto* real = std::get_if<double>(&value)) return fmt::format("{:.10g}", *real);
  return printable(cell_text(value, ids));
}

std::string workers_text(const Job& job, const Outcome& outcome) {
  const std::size_t workers = outcome.result->metrics.by_worker.size();
  if (job.run.transport == Transport::processes) return counted(workers, "process", "processes");
  if (job.run.transport == Transport::threads) return counted(workers, "thread");
  return counted(workers, "thread") + " of " + counted(outcome.peak_memory_by_rank.size(), "rank");
}

std::string run_lines(const Job& job, const Outcome& outcome) {
  const Result& result = *outcome.result;
  const Graph& graph = outcome.graph.graph;
  const bool eager = result.schedule == Schedule::eager;
  std::string text = line(
      "run",
      fmt::format("{} on {}, {}{}: {}, {} between workers", job.program, workers_text(job, outcome),
                  eager ? "eager" : "lockstep",
                  !eager && job.run.schedule == Schedule::eager && job.settings.contains("schedule")
                      ? " (the program needs it)"
                      : "",
                  counted(result.metrics.rounds, "round"),
                  byte_size(static_cast<double>(result.metrics.total().bytes))));
  std::vector<std::string> facts;
  for (const Fact& fact : result.facts)
    facts.push_back(fact.name + " " + fact_text(fact.value, graph.ids));
  if (job.verify) facts.emplace_back("verified against the serial checker");
  if (!facts.empty()) text += line("answer", fmt::format("{}", fmt::join(facts, ", ")));
  return text;
}

std::string time_line(const Outcome& outcome) {
  const Seconds& seconds = outcome.seconds;
  std::vector<std::string> parts;
  for (const auto& [name, time] : {std::pair{"load", seconds.load},
                                   {"partition", seconds.partition},
                                   {"index", seconds.index},
                                   {"compute", seconds.compute},
                                   {"verify", seconds.verify},
                                   {"write", seconds.write}}) {
    if (time > 0) parts.push_back(fmt::format("{} {}", name, duration(time)));
  }
  return line("time", fmt::format("{} ({}), peak memory {}", duration(seconds.total),
                                  fmt::join(parts, ", "),
                                  byte_size(static_cast<double>(outcome.peak_memory))));
}

}  // namespace

std::string duration(double seconds) {
  return seconds < 1 ? fmt::format("{:.3g} ms", seconds * 1000) : fmt::format("{:.2f} s", seconds);
}

std::string line(std::string_view label, const std::string& text) {
  return fmt::format("{:<11}{}\n", label, text);
}

std::string graph_lines(const Graph& graph) {
  const std::string direction =
      graph.direction == Direction::undeclared
          ? "taken as undirected because no direction is declared"
          : fmt::format("{} because {}", graph.directed() ? "directed" : "undirected",
                        printable(graph.origin.direction_reason));
  std::string text = line("graph", fmt::format("{}: {}, {}, {}", graph.origin.name,
                                               counted(graph.vertex_count(), "vertex", "vertices"),
                                               counted(graph.edge_count(), "edge"), direction));
  for (const std::string& note : graph.origin.notes) text += line("note", printable(note));
  return text;
}

std::string partition_line(const BlockGraph& graph) {
  const auto edges = static_cast<double>(std::max<std::size_t>(graph.graph.edge_count(), 1));
  const std::string cut =
      graph.vertex_cut
          ? fmt::format("a vertex cut with replication factor {:.3f}", graph.replication_factor())
          : fmt::format("{:.3g}% of edges cut",
                        100 * static_cast<double>(graph.quality.cut_edges) / edges);
  return line("partition", fmt::format("{}, {}: {}, {}", printable(graph.method),
                                       counted(graph.blocks.size(), "block"), cut,
                                       counted(graph.quality.boundary_vertices, "boundary vertex",
                                               "boundary vertices")));
}

std::string summary(const Job& job, const Outcome& outcome) {
  const Graph& graph = outcome.graph.graph;
  std::string text = graph_lines(graph);
  if (graph.weighted() && graph.weight_name != "weight")
    text += line("weights", "from " + quote(graph.weight_name));
  text += partition_line(outcome.graph);
  if (outcome.result) text += run_lines(job, outcome);
  for (const std::string& note : outcome.notes) text += line("note", note);
  text += time_line(outcome);

  std::vector<std::string> files;
  for (const auto& path : {job.output, job.assignment, job.report}) {
    if (!path.empty()) files.push_back(path == "-" ? "standard output" : printable(path.string()));
  }
  if (outcome.result && job.output.empty())
    files.emplace_back("no result: add -o FILE, or -o - to print it");
  text += line("wrote", fmt::format("{}", fmt::join(files, ", ")));
  if (outcome.guarded_cells > 0) {
    text += line("note", fmt::format("{} that a spreadsheet would evaluate as a formula got a "
                                     "leading '; .tsv and .jsonl carry ids exactly",
                                     counted(outcome.guarded_cells, "CSV cell")));
  }
  return text;
}

}  // namespace blockgraph::cli
