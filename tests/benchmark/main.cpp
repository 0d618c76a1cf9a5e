// Prints blockgraph's times beside serial Boost.Graph's and its peers'. docs/benchmarks.md gives
// the method. Every answer is verified.
#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "blockgraph/blockgraph.hpp"
#include "blockgraph/program/checker.hpp"
#include "blockgraph/support/random.hpp"
#include "blockgraph/support/stopwatch.hpp"
#include "tests/benchmark/peers.hpp"

namespace blockgraph::benchmark {
namespace {

namespace fs = std::filesystem;

struct Options {
  std::vector<std::string> graphs{"road:22", "mesh:21", "social:20", "kron:20"};
  std::vector<std::string> programs;
  std::string gap;
  std::string grape;
  unsigned repeats = 5;
  std::uint64_t seed = 2;
  Mode mode = Mode::block;
  bool compute = true;
  bool whole = true;
};

using Times = std::vector<double>;

double median(Times times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

std::string milliseconds(const Times& times) { return fmt::format("{:.1f}", 1000 * median(times)); }

/// Their time, and how many times ours it is.
std::string against(const Times& theirs, const Times& ours) {
  return theirs.empty()
             ? ""
             : fmt::format("{} ({:.2f}×)", milliseconds(theirs), median(theirs) / median(ours));
}

/// Undirected and weighted, as the peers will see it.
Graph load_graph(const std::string& name, std::uint64_t seed) {
  const std::size_t colon = name.find(':');
  if (!fs::exists(name) && colon != std::string::npos) {
    return load({.recipe = Recipe{name.substr(0, colon),
                                  static_cast<unsigned>(std::stoul(name.substr(colon + 1))), seed},
                 .options = {.directed = false}});
  }
  Graph graph = load(name, {.directed = false});
  if (graph.weighted()) return graph;
  Buffer<std::uint32_t> weights;
  for (Random random{seed}; weights.size() < graph.sources.size();)
    weights.push_back(1 + random.below(1000));
  graph.weights = Array<std::uint32_t>{std::move(weights)};
  graph.weight_name = "weight";
  return graph;
}

/// For strong components: half of the edges run both ways, and the rest one way, at random.
Graph with_directions(const Graph& graph, std::uint64_t seed) {
  Buffer<Id> sources;
  Buffer<Id> targets;
  Random random{seed};
  for (std::size_t row = 0; row < graph.edge_count(); ++row) {
    const std::uint32_t draw = random.below(4);
    const std::array ends{graph.sources[row], graph.targets[row]};
    for (const std::uint32_t way : {0, 1}) {
      if (draw == way) continue;
      sources.push_back(ends[way]);
      targets.push_back(ends[1 - way]);
    }
  }
  return {.ids = graph.ids,
          .sources = std::move(sources),
          .targets = std::move(targets),
          .direction = Direction::directed};
}

class Bench {
 public:
  Bench(const std::string& name, const Options& options)
      : name_{fs::path{name}.filename()},
        options_{options},
        graph_{load_graph(name, options.seed)},
        files_{graph_, folder_.path()} {}

  void time_programs() {
    BlockGraph blocks = partition(graph_, {.workers = 2});
    const Result components = run(blocks, "wcc");
    // Sources lie in the largest component, so that every search is a whole one.
    for (Random random{options_.seed}; sources_.size() <= options_.repeats;) {
      const auto labels = components.values<std::uint32_t>();
      const std::uint32_t v = random.below(labels.size());
      if (Cell{Int128{std::ranges::count(labels, labels[v])}} == components.fact("largest"))
        sources_.push_back(v);
    }
    peers_[0] = options_.gap.empty() ? nullptr : gap(options_.gap, files_);
    peers_[1] = options_.grape.empty()
                    ? nullptr
                    : grape(options_.grape, files_, options_.mode == Mode::block);
    for (const std::string& program : options_.programs) {
      BlockGraph directed = program == "scc"
                                ? partition(with_directions(graph_, options_.seed), {.workers = 2})
                                : BlockGraph{};
      time_program(program, program == "scc" ? directed : blocks);
    }
  }

  std::string time_whole_commands() const {
    const auto ours = [&](const std::string& graph, Command more) {
      more.insert(more.begin(), {BLOCKGRAPH_COMMAND, "run", "wcc", graph, "--workers", "2"});
      return more;
    };
    const std::string store = folder_.path() / "graph.blocks";
    execute({BLOCKGRAPH_COMMAND, "partition", files_.edges, "--workers", "2", "-o", store});
    const std::array<Command, 6> commands{
        ours(files_.edges, {"--partitioner", "range"}),
        options_.gap.empty()
            ? Command{}
            : Command{fs::path{options_.gap} / "cc", "-s", "-f", files_.edges, "-n", "1"},
        ours(files_.named_edges, {"--partitioner", "range"}),
        ours(files_.edges, {"-o", folder_.path() / "result.tsv"}),
        options_.grape.empty() ? Command{} : grape_command(options_.grape, files_, "wcc"),
        ours(store, {})};
    std::array<Times, commands.size()> times;
    std::array<double, commands.size()> bytes{};
    for (unsigned repeat = 0; repeat < options_.repeats; ++repeat) {
      for (std::size_t i = 0; i < commands.size(); ++i) {
        if (commands[i].empty()) continue;
        const Finished finished = execute(commands[i]);
        times[i].push_back(finished.seconds);
        bytes[i] = std::max(bytes[i], finished.peak_bytes);
      }
    }
    return fmt::format("| {} | {} | {} | {:.0f}{} | {} | {} | {} | {} |\n", name_,
                       milliseconds(times[0]), against(times[1], times[0]), bytes[0] / 1e6,
                       bytes[1] > 0 ? fmt::format(" / {:.0f}", bytes[1] / 1e6) : "",
                       against(times[2], times[0]), milliseconds(times[3]),
                       against(times[4], times[3]), milliseconds(times[5]));
  }

 private:
  void time_program(const std::string& program, BlockGraph& blocks) {
    const ProgramEntry entry = find_program(program, options_.mode);
    Params listed;
    entry.make(listed);
    Times threads;
    Times processes;
    Times serial_times;
    std::array<Times, 2> peer_times;
    Serial serial{blocks.graph, {}};
    for (unsigned repeat = 0; repeat < options_.repeats; ++repeat) {
      Arguments arguments;
      for (const Parameter& parameter : listed.declared()) {
        if (parameter.names_vertices())
          arguments[parameter.name] = graph_.ids.text(sources_[repeat + arguments.size()]);
      }
      RunOptions how{.workers = 2,
                     .schedule = entry.mode == Mode::block ? Schedule::eager : Schedule::lockstep};
      // The second of two runs counts, as it does for GAP, unless one is long enough to warm
      // itself.
      Result result = run(blocks, entry, arguments, how);
      if (result.metrics.compute_seconds < 0.5) result = run(blocks, entry, arguments, how);
      how.transport = Transport::processes;
      threads.push_back(result.metrics.compute_seconds);
      processes.push_back(run(blocks, entry, arguments, how).metrics.compute_seconds);

      serial.set_parameters(bind_program(entry, arguments, &blocks).params.declared());
      const double building = serial.building_seconds();
      const Stopwatch watch;
      const Table expected = find_checker(program)(serial, result);
      serial_times.push_back(watch.seconds() - (serial.building_seconds() - building));
      if (const auto difference = first_difference(expected, result))
        throw VerificationError{program + ": " + *difference};

      for (std::size_t i = 0; i < peers_.size(); ++i) {
        const auto seconds =
            peers_[i] ? peers_[i]->compute_seconds(program, sources_[repeat]) : std::nullopt;
        if (seconds) peer_times[i].push_back(*seconds);
      }
    }
    fmt::print("| {} | {} | {} | {} | {} | {} | {} |\n", name_, program, milliseconds(threads),
               against(processes, threads), against(serial_times, threads),
               against(peer_times[0], threads), against(peer_times[1], threads));
    std::fflush(stdout);
  }

  std::string name_;
  const Options& options_;
  TemporaryFolder folder_;
  Graph graph_;
  Files files_;
  std::vector<std::uint32_t> sources_;
  std::array<std::unique_ptr<Peer>, 2> peers_;
};

void run_all(Options options) {
  if (options.programs.empty()) {
    for (const ProgramEntry& entry : registered_programs()) {
      if (std::ranges::contains(modes_of(entry.name), name_of(options.mode)))
        options.programs.push_back(entry.name);
    }
  }
  fmt::print("Milliseconds, median of {}. In brackets: the time over blockgraph's.\n\n",
             options.repeats);
  if (options.compute)
    fmt::print(
        "| graph | program | blockgraph | on processes | serial | GAP | libgrape-lite "
        "|\n|---|---|--:|--:|--:|--:|--:|\n");
  std::string whole =
      "\n| graph | text, `range` | GAP | peak MB, ours / GAP's | string ids | text to result, "
      "`metis` | libgrape-lite | from a store |\n"
      "|---|--:|--:|--:|--:|--:|--:|--:|\n";
  for (const std::string& name : options.graphs) {
    Bench bench{name, options};
    if (options.compute) bench.time_programs();
    if (options.whole) whole += bench.time_whole_commands();
  }
  if (options.whole) fmt::print("{}", whole);
}

}  // namespace
}  // namespace blockgraph::benchmark

int main(int argc, char** argv) try {
  blockgraph::benchmark::Options options;
  CLI::App app{"Times blockgraph against serial Boost.Graph and, given their paths, its peers."};
  app.add_option("graphs", options.graphs, "files, or FAMILY:SCALE")->capture_default_str();
  app.add_option("--programs", options.programs, "separated by commas; all by default")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--gap", options.gap, "the folder of GAP's binaries")
      ->check(CLI::ExistingDirectory);
  app.add_option("--grape", options.grape, "libgrape-lite's run_app")->check(CLI::ExistingFile);
  app.add_option_function<std::string>(
         "--mode",
         [&](const std::string& name) {
           const auto& names = blockgraph::mode_names;
           options.mode =
               static_cast<blockgraph::Mode>(std::ranges::find(names, name) - names.begin());
         },
         "of the programs; the others are set against libgrape-lite's default programs")
      ->check(CLI::IsMember({"block", "vertex", "hybrid"}));
  app.add_option("--repeats", options.repeats)->check(CLI::Range(1, 100))->capture_default_str();
  app.add_option("--seed", options.seed, "for graphs, weights and sources")->capture_default_str();
  app.add_flag("!--no-compute", options.compute, "leave out the table of compute times");
  app.add_flag("!--no-commands", options.whole, "leave out the table of whole commands");
  CLI11_PARSE(app, argc, argv);
  blockgraph::benchmark::run_all(options);
} catch (const std::exception& error) {
  std::fprintf(stderr, "benchmark: %s\n", error.what());
  return 1;
}
