#include "tests/benchmark/peers.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "blockgraph/io/output_file.hpp"
#include "blockgraph/support/child.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/stopwatch.hpp"

namespace blockgraph::benchmark {
namespace {

namespace fs = std::filesystem;

double number_after(const std::string& output, std::string_view label) {
  const std::size_t at = output.rfind(label);
  if (at == std::string::npos) throw RunError{fmt::format("found no '{}' in:\n{}", label, output)};
  return std::stod(output.substr(at + label.size()));
}

Command joined(Command first, const Command& second) {
  first.append_range(second);
  return first;
}

class Gap final : public Peer {
 public:
  Gap(fs::path folder, const Files& files)
      : folder_{std::move(folder)},
        plain_{files.folder / "gap.sg"},
        weighted_{files.folder / "gap.wsg"},
        typical_{files.typical_weight} {
    execute({folder_ / "converter", "-s", "-f", files.edges, "-b", plain_});
    execute({folder_ / "converter", "-s", "-wf", files.weighted_edges, "-b", weighted_});
  }

 private:
  // The second of two trials counts, so that GAP's threads are already running.
  std::vector<Command> ways_to_run(const std::string& program,
                                   std::uint32_t source) const override {
    const auto on = [&](const char* binary, const std::string& graph, const Command& more = {}) {
      return joined({folder_ / binary, "-f", graph, "-n", program == "triangles" ? "1" : "2"},
                    more);
    };
    const std::string root = std::to_string(source);
    if (program == "bfs") return {on("bfs", plain_, {"-r", root})};
    if (program == "wcc") return {on("cc", plain_)};
    if (program == "pagerank") return {on("pr_spmv", plain_, {"-i", "10", "-t", "0"})};
    if (program == "triangles") return {on("tc", plain_)};
    std::vector<Command> ways;
    for (const double factor : {0.01, 0.1, 1.0, 3.0, 8.0, 20.0}) {
      const std::string delta = fmt::format("{:.0f}", std::max(1.0, factor * typical_));
      if (program == "sssp") ways.push_back(on("sssp", weighted_, {"-r", root, "-d", delta}));
    }
    return ways;
  }
  std::string_view time_label() const override { return "Trial Time:"; }

  fs::path folder_;
  std::string plain_;
  std::string weighted_;
  double typical_;
};

class Grape final : public Peer {
 public:
  Grape(fs::path run_app, const Files& files, bool tuned)
      : run_app_{std::move(run_app)}, files_{files}, tuned_{tuned} {}

 private:
  std::vector<Command> ways_to_run(const std::string& program,
                                   std::uint32_t source) const override {
    const Command parameters{"--out_prefix=", fmt::format("--bfs_source={}", source),
                             fmt::format("--sssp_source={}", source)};
    const auto command = [&](const std::string& application) {
      return joined(grape_command(run_app_, files_, application), parameters);
    };
    if (program == "kcore") return {command("core_decomposition")};
    const Command known{"bfs", "sssp", "wcc", "pagerank", "cdlp", "lcc"};
    if (!std::ranges::contains(known, program)) return {};
    if (!tuned_) return {joined(command(program), {"--noopt"})};
    if (program == "cdlp" || program == "lcc") return {command(program)};
    const Command automatic =
        joined(command(program + "_auto"), {"--noopt", "--partitioner_type=segment"});
    return {command(program), automatic,
            joined({"mpirun", "--allow-run-as-root", "-n", "2"}, automatic)};
  }
  std::string_view time_label() const override { return "run algorithm:"; }

  fs::path run_app_;
  const Files& files_;
  bool tuned_;
};

}  // namespace

Finished execute(const Command& command) {
  // GNU time measures the memory: a child of this large process would start with its peak.
  Command words = joined(
      {"env", "OMP_NUM_THREADS=2", "time", "-f", "peak kilobytes: %M", "timeout", "600"}, command);
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  Child child{[&](const Descriptor& pipe) {
    dup2(pipe.number(), STDOUT_FILENO);
    dup2(pipe.number(), STDERR_FILENO);
    execvp(arguments[0], arguments.data());
    _exit(127);
  }};
  const Stopwatch watch;
  Finished finished;
  std::array<char, 4096> bytes{};
  for (std::ptrdiff_t count = 0; (count = child.pipe().read_some(bytes)) > 0;) {
    finished.output.append(bytes.data(), static_cast<std::size_t>(count));
  }
  finished.seconds = watch.seconds();
  if (const auto failure = child.failure()) {
    throw RunError{fmt::format("{} {}:\n{}", fmt::join(command, " "), *failure, finished.output)};
  }
  finished.peak_bytes = 1024 * number_after(finished.output, "peak kilobytes:");
  return finished;
}

Files::Files(const Graph& graph, const fs::path& in_folder)
    : folder{in_folder},
      edges{folder / "graph.el"},
      weighted_edges{folder / "graph.wel"},
      named_edges{folder / "named.el"},
      vertices{folder / "graph.v"},
      typical_weight{summarize(graph.weights).typical} {
  const auto write = [](const std::string& path, std::size_t rows, const auto& row_text) {
    OutputFile file{path};
    file.write_rows(rows, [&](std::size_t row, Buffer<char>& out) { out.append(row_text(row)); });
    file.commit(true);
  };
  const auto ends = [&](std::size_t row, std::string_view prefix = {}) {
    return fmt::format("{0}{1} {0}{2}", prefix, rank(graph.sources[row]), rank(graph.targets[row]));
  };
  write(edges, graph.edge_count(), [&](std::size_t row) { return ends(row) + "\n"; });
  write(named_edges, graph.edge_count(),
        [&](std::size_t row) { return ends(row, "user_") + "\n"; });
  write(weighted_edges, graph.edge_count(), [&](std::size_t row) {
    return fmt::format("{} {}\n", ends(row), weight_at(graph.weights, row));
  });
  write(vertices, graph.vertex_count(), [](std::size_t v) { return fmt::format("{}\n", v); });
}

std::optional<double> Peer::compute_seconds(const std::string& program, std::uint32_t source) {
  const std::vector<Command> ways = ways_to_run(program, source);
  if (ways.empty()) return std::nullopt;
  const auto seconds_of = [&](const Command& way) {
    return number_after(execute(way).output, time_label());
  };
  if (const auto known = fastest_way_.find(program); known != fastest_way_.end())
    return seconds_of(ways[known->second]);
  std::vector<double> times;
  std::ranges::transform(ways, std::back_inserter(times), seconds_of);
  // One slow trial must not rule out the best way, so close contenders get two more.
  const double contending = 2 * std::ranges::min(times);
  for (std::size_t i = 0; i < ways.size() && ways.size() > 1; ++i) {
    if (times[i] <= contending)
      times[i] = std::min({times[i], seconds_of(ways[i]), seconds_of(ways[i])});
  }
  const auto fastest = std::ranges::min_element(times);
  fastest_way_[program] = static_cast<std::size_t>(fastest - times.begin());
  return *fastest;
}

std::unique_ptr<Peer> gap(const fs::path& folder, const Files& files) {
  return std::make_unique<Gap>(folder, files);
}

std::unique_ptr<Peer> grape(const fs::path& run_app, const Files& files, bool tuned) {
  return std::make_unique<Grape>(run_app, files, tuned);
}

Command grape_command(const fs::path& run_app, const Files& files, const std::string& application) {
  return {run_app,
          "--opt",
          "--app_concurrency=2",
          "--application=" + application,
          "--vfile=" + files.vertices,
          "--efile=" + (application.starts_with("sssp") ? files.weighted_edges : files.edges),
          "--out_prefix=" + (files.folder / "grape").string()};
}

}  // namespace blockgraph::benchmark
