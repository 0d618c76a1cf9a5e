// Times other engines, given the paths of their binaries, on the same graph and two threads.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "blockgraph/graph/graph.hpp"

namespace blockgraph::benchmark {

using Command = std::vector<std::string>;

struct Finished {
  std::string output;  ///< Standard output and standard error.
  double seconds = 0;
  double peak_bytes = 0;
};

/// Runs a command with no shell. Throws if it fails, or takes over ten minutes.
Finished execute(const Command& command);

/// The graph in the forms that peers read, with ranks as ids.
struct Files {
  Files(const Graph& graph, const std::filesystem::path& in_folder);

  std::filesystem::path folder;
  std::string edges;
  std::string weighted_edges;
  std::string named_edges;  ///< With string ids.
  std::string vertices;
  double typical_weight;
};

/// A peer has several ways to run each program. Each is tried, and the fastest is kept.
class Peer {
 public:
  virtual ~Peer() = default;

  /// Seconds of compute, or none if the peer lacks the program.
  std::optional<double> compute_seconds(const std::string& program, std::uint32_t source);

 private:
  virtual std::vector<Command> ways_to_run(const std::string& program,
                                           std::uint32_t source) const = 0;
  virtual std::string_view time_label() const = 0;

  std::map<std::string, std::size_t> fastest_way_;
};

std::unique_ptr<Peer> gap(const std::filesystem::path& folder, const Files& files);
/// Unless `tuned`, its default programs, which go one level a round.
std::unique_ptr<Peer> grape(const std::filesystem::path& run_app, const Files& files, bool tuned);

/// libgrape-lite's command for one process with two threads.
Command grape_command(const std::filesystem::path& run_app, const Files& files,
                      const std::string& application);

}  // namespace blockgraph::benchmark
