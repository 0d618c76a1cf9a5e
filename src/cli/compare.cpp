#include <fmt/format.h>

#include "blockgraph/job/job_file.hpp"
#include "blockgraph/study/text_table.hpp"
#include "blockgraph/study/write_study.hpp"
#include "blockgraph/support/words.hpp"
#include "cli/commands.hpp"
#include "cli/summary.hpp"
#include "cli/terminal.hpp"

namespace blockgraph::cli {
namespace {

namespace fs = std::filesystem;
using CellStatus = CellResult::Status;

Study study_of(const Invocation& invocation) {
  const auto& [operands, options] = std::tie(invocation.operands, invocation.options);
  if (operands.empty() || !options.contains("output"))
    throw UsageError{
        "give a study and a folder for its results: `blockgraph compare study.yaml -o results`."};
  StudyFile file = parse_study(job_file_text(operands[0]), operands[0]);
  if (operands.size() > 1) replace_graphs(file, {operands.begin() + 1, operands.end()});
  if (options.contains("repeats")) file.repeats = parse_repeats(options.at("repeats"), "--repeats");
  if (options.contains("time-limit"))
    file.time_limit = parse_time_limit(options.at("time-limit"), "--time-limit");
  return plan_study(file, invocation.settings);
}

std::string cell_name(const Study& study, std::size_t cell) {
  std::vector<std::string> words;
  for (const std::size_t i : varying_dimensions(study)) {
    const std::string label = printable(study.cells[cell].labels[i]);
    if (label.empty()) continue;
    words.push_back(i == workers_dimension || i > schedule_dimension
                        ? study.dimensions[i] + " " + label
                        : label);
  }
  return fmt::format("{}", fmt::join(words, ", "));
}

StudyResults run_aloud(const Study& study, const fs::path& folder) {
  std::size_t done = 0;
  return run_study(study, folder,
                   {.resumed =
                        [&](std::size_t cells) {
                          say(line("resumed", counted(done = cells, "cell") + " finished earlier"));
                        },
                    .loaded = [](const Graph& graph) { say(graph_lines(graph)); },
                    .finished =
                        [&](std::size_t cell, const CellResult& result) {
                          say(line(fmt::format("{}/{}", ++done, study.cells.size()),
                                   cell_name(study, cell) + ": " +
                                       (result.ok() ? "verified" : printable(result.error))));
                        }});
}

void compare(const Invocation& invocation) {
  const Study study = study_of(invocation);
  const fs::path folder = invocation.options.at("output");
  claim_folder(study, folder);
  const StudyResults results = run_aloud(study, folder);
  const std::uint64_t guarded = write_study(study, results, folder);

  const std::vector<Line> lines = lines_of(study, results);
  fmt::print("{}", summary_table(study, lines).plain());
  std::fflush(stdout);
  for (const std::string& note : notes_on(study, lines)) say(line("note", note));
  if (guarded > 0)
    say(line("note", counted(guarded, "CSV cell") +
                         " that a spreadsheet would evaluate as a formula got a leading '"));
  say(line("wrote", printable((folder / "report.html").string()) +
                        ", with runs.csv, rounds.csv, table.md and table.tex"));

  const auto cells = [&](CellStatus status) {
    return static_cast<std::size_t>(std::ranges::count(results.cells, status, &CellResult::status));
  };
  if (cells(CellStatus::wrong) > 0)
    throw VerificationError{counted(cells(CellStatus::wrong), "cell") +
                            " gave a wrong answer. runs.csv has the differences."};
  if (cells(CellStatus::ok) == 0) throw RunError{"every cell failed. runs.csv has the errors."};
  if (cells(CellStatus::failed) > 0)
    say(line("failed", counted(cells(CellStatus::failed), "cell") +
                           ", whose errors are above and in runs.csv"));
}

const auto compare_command = add_command(
    {60,
     "compare",
     compare,
     "Run a grid of jobs, verify each, and write tables and charts",
     "STUDY.yaml, and any graphs to use in place of its own",
     "blockgraph compare study.yaml -o results",
     {"graph.", "partition.", "program.plugin", "program.mode", "workers", "transport", "schedule"},
     {{"-o,--output", "the folder for the results; a study that was interrupted there goes on"},
      {"--repeats", "runs of each cell (3)"},
      {"--time-limit", "seconds for each partitioning, run and check (600)"}}});

}  // namespace
}  // namespace blockgraph::cli
