// run, partition and generate.
#include "blockgraph/io/output_path.hpp"
#include "blockgraph/io/write_graph.hpp"
#include "blockgraph/support/words.hpp"
#include "cli/commands.hpp"
#include "cli/summary.hpp"
#include "cli/terminal.hpp"

namespace blockgraph::cli {

namespace {

void run(const Invocation& invocation) {
  if (invocation.job_file.empty() && invocation.operands.empty()) {
    throw UsageError{"give a job file, or a program and a graph: `blockgraph run wcc edges.csv`."};
  }
  Job job = job_of(invocation, invocation.operands);
  if (job.program.empty() && !job.query.kind.empty()) return answer(job);
  job.run.whole_result = false;
  if (const Outcome outcome = run_job(job); outcome.rank == 0) say(summary(job, outcome));
}

void partition(const Invocation& invocation) {
  Job job = job_of(invocation, invocation.operands);
  if (invocation.options.contains("output")) job.output = invocation.options.at("output");
  say(summary(job, partition_job(job)));
}

void generate(const Invocation& invocation) {
  if (invocation.operands.size() != 1)
    throw UsageError{"name one family: " + alternatives(family_names()) + "."};
  if (!invocation.options.contains("output"))
    throw UsageError{"say where the graph should go, with -o FILE, or -o - to print it."};
  Settings settings{{"graph.generate.family", invocation.operands[0]}};
  for (const std::string name : {"scale", "seed"}) {
    if (invocation.options.contains(name))
      settings[std::string{recipe_prefix} + name] = {{invocation.options.at(name)}, "--" + name};
  }
  const GraphSource source = make_job(settings).graph;
  const std::filesystem::path path = invocation.options.at("output");
  const GraphFormat format = graph_format(path);
  check_output_path(path, {});

  const Graph graph = load(source);
  OutputFile file{path};
  write_graph(graph, format, file);
  file.commit();
  say(graph_lines(graph) +
      line("wrote", path == "-" ? "standard output" : printable(path.string())));
}

const auto run_command = add_command({10,
                                      "run",
                                      run,
                                      "Run a program on a graph",
                                      "JOB.yaml, or PROGRAM and GRAPH...",
                                      "blockgraph run bfs roads.gr --source 1 -o hops.tsv",
                                      {""},
                                      {},
                                      true});

const auto partition_command =
    add_command({20,
                 "partition",
                 partition,
                 "Prepare a graph once, as a store that every command opens at once",
                 "GRAPH...",
                 "blockgraph partition edges.csv -o edges.blocks",
                 {"graph.", "partition.", "program.plugin", "workers", "report"},
                 {{"-o,--output", "the store, named NAME.blocks"}}});

const auto generate_command = add_command(
    {40,
     "generate",
     generate,
     "Write a seeded random graph",
     "FAMILY: road, mesh, social, kron or lognormal",
     "blockgraph generate road --scale 20 --seed 1 -o road.txt",
     {},
     {{"--scale", "about 2^scale vertices (16)"},
      {"--seed", "the same seed gives the same graph (1)"},
      {"-o,--output", ".txt, .csv, .tsv, .gr, .mtx or .graph, or - for standard output"}}});

}  // namespace

Job job_of(const Invocation& invocation, std::span<const std::string> graph) {
  Settings settings = invocation.settings;
  if (!graph.empty()) {
    drop_recipe(settings);
    settings["graph.path"] = std::vector<std::string>{graph.begin(), graph.end()};
  }
  Job job = make_job(settings);
  job.file = invocation.job_file;
  job.run.on_slow_failure = exit_with;
  return job;
}

}  // namespace blockgraph::cli
