#include "blockgraph/job/launcher.hpp"

#include <fmt/core.h>

#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

// mpirun in an allocation inherits Slurm's variables, which then do not describe its ranks. A batch
// script without srun has SLURM_PROCID and SLURM_NTASKS, but no step and no peers.
constexpr std::array<std::pair<const char*, const char*>, 3> launchers{{
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
    {"PMI_RANK", "PMI_SIZE"},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
}};

std::optional<unsigned> variable(const char* name) {
  const char* text = std::getenv(name);
  if (text == nullptr) return std::nullopt;
  const auto number = parse_integer(text);
  if (number && *number >= 0 && *number <= most_ranks) return static_cast<unsigned>(*number);
  throw UsageError{fmt::format("the launcher's {} is {}, but it must be a whole number up to {}.",
                               name, quote(text), most_ranks)};
}

void find_place(ClusterOptions& options, const Settings& settings) {
  const bool has_size = settings.contains("size");
  if (settings.contains("rank")) {
    if (has_size) return;
    throw UsageError{"--rank needs --size, the number of ranks in the job."};
  }
  for (const auto& [rank_name, size_name] : launchers) {
    const auto size = variable(size_name);
    const auto rank = size ? variable(rank_name) : std::nullopt;
    if (!rank) continue;
    if (has_size && options.size != *size) {
      throw UsageError{fmt::format("the job's size is {}, but {} is {}. Leave out --size.",
                                   options.size, size_name, *size)};
    }
    std::tie(options.rank, options.size) = std::pair{*rank, *size};
    return;
  }
  const auto index = variable("JOB_COMPLETION_INDEX");
  if (index && !has_size)
    throw UsageError{"Kubernetes does not say how many pods a Job has. Add --size."};
  if (!index) {
    throw UsageError{
        "the tcp transport needs to know which rank this is. Start the command under "
        "srun, mpirun or a Kubernetes indexed Job, or add --rank and --size."};
  }
  options.rank = *index;
}

}  // namespace

std::optional<ClusterOptions> cluster_options(const Job& job) {
  const Settings& settings = job.settings;
  if (job.run.transport != Transport::tcp) {
    for (const char* name : {"rank", "size", "rendezvous", "key_file", "address"}) {
      if (!settings.contains(name)) continue;
      throw UsageError{located(settings.at(name).place,
                               "this is only for ranks on many hosts. Add --transport tcp.")};
    }
    return std::nullopt;
  }
  ClusterOptions options = job.cluster;
  options.workers = job.run.workers;
  options.failure_seconds = job.run.failure_seconds;
  options.on_slow_failure = job.run.on_slow_failure;
  if (options.rendezvous.empty()) {
    throw UsageError{
        "the tcp transport needs --rendezvous: a file on storage that all ranks "
        "share, or rank 0's HOST:PORT."};
  }
  const auto given = settings.find("rendezvous");
  if (!is_host_and_port(options.rendezvous) && given != settings.end() &&
      !given->second.place.starts_with("--")) {
    options.rendezvous = job.file.parent_path() / options.rendezvous;
  }
  find_place(options, settings);
  if (options.rank < options.size) return options;
  throw UsageError{
      fmt::format("this is rank {} of {}, but ranks count from zero. Correct --rank or --size.",
                  options.rank, options.size)};
}

}  // namespace blockgraph
