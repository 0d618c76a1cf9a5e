// query and serve.
#include <fmt/format.h>

#include "blockgraph/query/query_job.hpp"
#include "blockgraph/query/service/service.hpp"
#include "blockgraph/support/words.hpp"
#include "cli/commands.hpp"
#include "cli/summary.hpp"
#include "cli/terminal.hpp"

namespace blockgraph::cli {
namespace {

std::string method_lines(const Oracle& oracle) {
  std::string text;
  if (!oracle.method.empty()) {
    text += line("method", oracle.index_bytes == 0
                               ? oracle.method
                               : oracle.method + ", with an index of " +
                                     byte_size(static_cast<double>(oracle.index_bytes)));
  }
  for (const std::string& note : oracle.notes) text += line("note", printable(note));
  return text;
}

std::string tally_lines(const QueryTally& tally, const Outcome& outcome) {
  std::string counts = with_commas(tally.total());
  if (tally.answered() > 1) {
    const auto rate = static_cast<double>(tally.answered()) / outcome.seconds.compute;
    counts += fmt::format(" at {} a second", with_commas(static_cast<std::uint64_t>(rate)));
  }
  const std::uint64_t touched = outcome.result->metrics.total().touched;
  counts += ", " + counted(touched, "vertex", "vertices") + " touched";
  for (std::size_t i = 1; i < status_names.size(); ++i) {
    if (tally.by_status.at(i) > 0)
      counts += fmt::format(", {} {}", with_commas(tally.by_status.at(i)), status_names.at(i));
  }
  std::string text = line("queries", counts);
  if (tally.without_rows > 0)
    text += line("note", counted(tally.without_rows, "query has", "queries have") +
                             " no answer, and so no rows");
  for (const std::string& note : tally.notes) text += line("note", printable(note));
  for (const std::string& problem : tally.problems) text += line("problem", printable(problem));
  return text;
}

void query(const Invocation& invocation) { answer(job_of(invocation, invocation.operands)); }

void serve(const Invocation& invocation) {
  // Beyond a query's own time: for the last request to arrive, and for its response to leave.
  constexpr double parting_seconds = 25;
  const auto service = std::make_shared<Service>(job_of(invocation, invocation.operands));
  const Oracle& oracle = service->oracle();
  service->run([&] {
    on_stop_request([service] { service->stop(); }, oracle.job().run.timeout + parting_seconds);
    say(graph_lines(oracle.graph().graph) + partition_line(oracle.graph()) + method_lines(oracle) +
        line("listening", service->url()));
  });
  say(line("stopped", "after " + counted(service->queries(), "query", "queries")));
}

const auto query_command =
    add_command({11,
                 "query",
                 query,
                 "Answer one query, or a file of them",
                 "JOB.yaml, or KIND and GRAPH...; `blockgraph list` shows the kinds",
                 "blockgraph query path roads.gr --from 1 --to 500 --paths",
                 {"graph.", "partition.", "query.", "program.plugin", "workers", "transport",
                  "schedule", "max_rounds", "output", "report", "verify", "rendezvous", "rank",
                  "size", "key_file", "address", "meeting_timeout", "failure_timeout"},
                 {},
                 true,
                 true});

const auto serve_command = add_command(
    {12,
     "serve",
     serve,
     "Answer queries as JSON over HTTP",
     "JOB.yaml, or KIND and GRAPH...",
     "blockgraph serve path roads.blocks --port 8080",
     {"graph.", "partition.", "serve.", "query.capacity", "query.timeout", "query.memory",
      "query.index_memory", "program.plugin", "workers", "transport", "schedule", "max_rounds"},
     {},
     true,
     true});

}  // namespace

void answer(const Job& job) {
  const auto [oracle, tally] = answer_job(job);
  if (oracle->outcome.rank != 0) return;
  say(summary(oracle->job(), oracle->outcome) + method_lines(*oracle) +
      tally_lines(tally, oracle->outcome));
  const std::uint64_t lost = tally.total() - tally.answered();
  if (lost == 0) return;
  const std::string message =
      fmt::format("{} of {} could not be answered; the other answers were written.",
                  with_commas(lost), counted(tally.total(), "query", "queries"));
  if (tally.count(Status::timed_out) + tally.count(Status::failed) > 0) throw RunError{message};
  throw InputError{message};
}

}  // namespace blockgraph::cli
