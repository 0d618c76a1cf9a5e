#include "blockgraph/job/export.hpp"

#include "blockgraph/support/words.hpp"
#include "cli/commands.hpp"
#include "cli/summary.hpp"
#include "cli/terminal.hpp"

namespace blockgraph::cli {
namespace {

Balance balance_named(const std::string& name) {
  const std::vector<std::string> names{"vertices", "edges", "both", "metis"};
  const auto found = std::ranges::find(names, name);
  if (found == names.end())
    throw UsageError{"--balance cannot be " + quote(name) + ". " + suggestion(name, names)};
  return static_cast<Balance>(found - names.begin());
}

void export_graph(const Invocation& invocation) {
  const auto& given = invocation.options;
  if (invocation.operands.empty() || !given.contains("output"))
    throw UsageError{"name a graph and a file: `blockgraph export edges.csv -o edges.graph`."};
  ExportOptions options{given.at("output")};
  const std::string extension = lowercase(options.output.extension().string());
  if (options.output != "-" && extension != ".graph" && extension != ".metis")
    throw UsageError{"export writes METIS's format, so end the name with .graph or .metis."};
  if (options.output == "-" && !given.contains("id-map"))
    throw UsageError{"say where the ids should go, with --id-map FILE."};
  options.id_map = given.contains("id-map")
                       ? std::filesystem::path{given.at("id-map")}
                       : std::filesystem::path{options.output}.replace_extension(".ids.tsv");
  if (given.contains("balance")) options.balance = balance_named(given.at("balance"));
  const Graph graph = export_metis(job_of(invocation, invocation.operands).graph, options);
  say(graph_lines(graph) +
      line("wrote", printable(options.output.string() + ", " + options.id_map.string())));
}

const auto export_command = add_command(
    {35,
     "export",
     export_graph,
     "Write a graph for an outside partitioner, in METIS's format",
     "GRAPH...",
     "blockgraph export edges.csv -o edges.graph",
     {"graph."},
     {{"-o,--output", "NAME.graph, or - for standard output"},
      {"--id-map", "a table of each vertex's number in it (NAME.ids.tsv)"},
      {"--balance", "what weights keep even: vertices (none), edges, both, or as metis does"}}});

}  // namespace
}  // namespace blockgraph::cli
