#include "blockgraph/study/estimate.hpp"

#include <ranges>

#include <fmt/format.h>

#include "blockgraph/study/text_table.hpp"
#include "blockgraph/support/memory.hpp"
#include "blockgraph/support/words.hpp"
#include "cli/commands.hpp"
#include "cli/summary.hpp"

namespace blockgraph::cli {
namespace {

constexpr unsigned many_runs = 100;

std::string milliseconds(double seconds) { return rounded(1000 * seconds); }
std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::vector<unsigned> projected_workers(const Invocation& invocation) {
  std::vector<unsigned> counts;
  if (!invocation.options.contains("project")) return counts;
  for (const std::string& list : invocation.repeated.at("project")) {
    for (const auto part : std::views::split(list, ',')) {
      const auto count = parse_integer(trimmed(std::string{part.begin(), part.end()}));
      if (count < 2 || count > most_workers) {
        throw UsageError{
            fmt::format("--project takes worker counts from 2 to {}, such as 8,32, not {}.",
                        most_workers, quote(list))};
      }
      counts.push_back(static_cast<unsigned>(*count));
    }
  }
  return counts;
}

Interconnect network_of(const Invocation& invocation) {
  Interconnect network;
  const auto read = [&](const std::string& flag, const char* unit,
                        const std::function<void(double)>& set) {
    if (!invocation.options.contains(flag)) return;
    if (!invocation.options.contains("project"))
      throw UsageError{"--" + flag +
                       " describes a projection. Add --project with a number of workers."};
    const std::string& text = invocation.options.at(flag);
    const auto number = parse_real(text);
    if (number <= 0)
      throw UsageError{
          fmt::format("--{} must be a number of {} above 0, not {}.", flag, unit, quote(text))};
    set(*number);
  };
  read("bandwidth", "gigabits a second",
       [&](double gigabits) { network.bytes_per_second = gigabits * 1e9 / 8; });
  read("latency", "microseconds", [&](double micros) { network.latency_seconds = micros / 1e6; });
  return network;
}

std::string forecast_text(const Estimate& found, double room) {
  const Forecast& forecast = found.forecast;
  TextTable table{{{"term", "ms", "share"}}, 1};
  for (const auto& [name, seconds] : forecast.terms())
    table.rows.push_back(
        {name, milliseconds(seconds), percent(seconds / forecast.total_seconds())});
  return line(
             "predicted",
             fmt::format("{} ms and {} at the peak, with {}, in about {}",
                         milliseconds(forecast.total_seconds()), byte_size(forecast.memory),
                         printable(found.method),
                         counted(static_cast<std::uint64_t>(std::llround(forecast.workload.rounds)),
                                 "round"))) +
         line("dominant", forecast.dominant_term().name) +
         line("basis", found.sample_share == 1
                           ? "runs on the whole graph, which is tiny"
                           : "loading as measured; the rest from runs on up to " +
                                 percent(found.sample_share) + " of the graph") +
         (forecast.memory > room
              ? line("note", "that is more than the " + byte_size(room) + " of memory available")
              : "") +
         "\n" + table.plain();
}

std::string ranking_text(const std::vector<Candidate>& candidates) {
  TextTable table{{{"partitioner", "sample's cut", "1 run: ms", "rank", "100 runs: ms", "rank"}},
                  1};
  std::string refusals;
  for (const Candidate& candidate : candidates) {
    if (!candidate.refusal.empty()) {
      refusals += line(printable(candidate.method), "not ranked: " + printable(candidate.refusal));
      continue;
    }
    auto& row = table.rows.emplace_back(
        std::vector{candidate.method, percent(candidate.forecast.cut_share)});
    for (const unsigned runs : {1U, many_runs}) {
      const double seconds = candidate.forecast.total_seconds(runs);
      const auto faster = std::ranges::count_if(candidates, [&](const Candidate& other) {
        return other.refusal.empty() && other.forecast.total_seconds(runs) < seconds;
      });
      row.insert(row.end(), {milliseconds(seconds), std::to_string(faster + 1)});
    }
  }
  return "\n" + table.plain() + refusals;
}

std::string projection_text(const std::vector<Projection>& projections, Interconnect network) {
  if (projections.empty()) return {};
  TextTable table{{{"workers", "compute ms", "exchange ms", "barriers ms", "run ms"}}};
  for (const auto& [workers, forecast] : projections) {
    const auto [load, partition, compute, exchange, barriers, write] = forecast.terms();
    table.rows.push_back({std::to_string(workers), milliseconds(compute.seconds),
                          milliseconds(exchange.seconds), milliseconds(barriers.seconds),
                          milliseconds(forecast.run_seconds())});
  }
  return fmt::format(
      "\nA projection, not a measurement: a core for each worker, {:g} Gbit/s and {:g} us of "
      "latency.\n{}",
      network.bytes_per_second * 8 / 1e9, network.latency_seconds * 1e6, table.plain());
}

void show_estimate(const Invocation& invocation) {
  if (invocation.job_file.empty() && invocation.operands.empty())
    throw UsageError{
        "give a job file, or a program and a graph: `blockgraph estimate wcc edges.csv`."};
  const Interconnect network = network_of(invocation);
  const auto room = static_cast<double>(available_memory());
  const Estimate found =
      estimate(job_of(invocation, invocation.operands), projected_workers(invocation), network);
  fmt::print("{}{}{}{}", graph_lines(found.graph), forecast_text(found, room),
             ranking_text(found.candidates), projection_text(found.projections, network));
}

const auto estimate_command = add_command(
    {61,
     "estimate",
     show_estimate,
     "Predict a job's time and memory, and rank the partitioners for it",
     "JOB.yaml, or PROGRAM and GRAPH...",
     "blockgraph estimate sssp roads.gr --source 1 --project 8,32 --bandwidth 10",
     {"graph.", "partition.", "program.", "workers", "transport", "schedule", "output"},
     {{"--project", "also project the run to these worker counts, such as 8,32"},
      {"--bandwidth", "of the projection's network, in gigabits a second for each worker (10)"},
      {"--latency", "of that network, in microseconds (50)"}},
     true});

}  // namespace
}  // namespace blockgraph::cli
