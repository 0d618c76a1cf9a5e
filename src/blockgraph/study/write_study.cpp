#include "blockgraph/study/write_study.hpp"

#include <deque>

#include "blockgraph/io/output_path.hpp"
#include "blockgraph/io/write_table.hpp"
#include "blockgraph/study/journal.hpp"
#include "blockgraph/study/page.hpp"
#include "blockgraph/study/text_table.hpp"

namespace blockgraph {
namespace {

namespace fs = std::filesystem;

enum File : std::size_t { runs_file, rounds_file, markdown_file, latex_file, page_file };
constexpr std::array file_names{"runs.csv", "rounds.csv", "table.md", "table.tex", "report.html"};

std::uint64_t write_runs(const Study& study, const std::vector<Line>& lines, OutputFile& file) {
  std::vector<Record> records;
  for (const Line& line : lines) {
    for (std::size_t repeat = 0; repeat < std::max<std::size_t>(line.seconds().size(), 1); ++repeat)
      records.push_back(run_record(study, line, repeat));
  }
  TableRows rows{.count = records.size(), .cell = [&](std::size_t row, std::size_t column) {
                   return records[row][column].second;
                 }};
  for (const auto& [name, cell] : records[0]) rows.columns.push_back(name);
  return write_table(rows, TableFormat::csv, file);
}

/// Only median repeats: the counts of all are alike, and there may be thousands of rounds.
std::uint64_t write_rounds(const Study& study, const std::vector<Line>& lines, OutputFile& file) {
  struct Row {
    const Line* line;
    std::array<std::size_t, 3> place;  ///< The repeat, the round and the worker.
    const RoundRecord* record;
  };
  std::vector<Row> all;
  for (const Line& line : lines) {
    if (line.is_baseline || !line.result.ok()) continue;
    const std::size_t repeat = line.median_repeat();
    const RunMetrics& metrics = line.result.measured.repeats[repeat].metrics;
    for (std::size_t round = 0; round < metrics.recorded_rounds(); ++round) {
      for (std::size_t worker = 0; worker < metrics.by_worker.size(); ++worker)
        all.push_back({&line, {repeat + 1, round, worker}, &metrics.by_worker[worker][round]});
    }
  }
  TableRows rows{study.dimensions, all.size()};
  rows.columns.insert(rows.columns.end(), {"repeat", "round", "worker"});
  const std::size_t labels = study.dimensions.size();
  const std::size_t keys = rows.columns.size();
  for (const auto& [name, cell] : round_record({})) rows.columns.push_back(name);
  rows.cell = [&](std::size_t row, std::size_t column) -> Cell {
    if (column < labels) return all[row].line->labels[column];
    if (column < keys) return Int128{all[row].place[column - labels]};
    return round_record(*all[row].record)[column - keys].second;
  };
  return write_table(rows, TableFormat::csv, file);
}

}  // namespace

void claim_folder(const Study& study, const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error)
    throw UsageError{"cannot make the folder " + folder.string() + ": " + error.message() + "."};
  Paths inputs{study.path};
  for (std::size_t i = 0; i < study.cells.size(); ++i) {
    const Job& job = study.cells[i].job;
    if (study.cells[i].partition != i) continue;
    inputs.append_range(inputs_of(job));
    for (const fs::path& graph : job.graph.paths) check_outside(folder / file_names[0], graph);
  }
  for (const char* name : file_names) check_output_path(folder / name, inputs);
}

std::uint64_t write_study(const Study& study, const StudyResults& results, const fs::path& folder) {
  std::deque<OutputFile> files;
  for (const char* name : file_names) files.emplace_back(folder / name);
  const std::vector<Line> lines = lines_of(study, results);
  const TextTable table = summary_table(study, lines);
  const std::uint64_t guarded =
      write_runs(study, lines, files[runs_file]) + write_rounds(study, lines, files[rounds_file]);
  files[markdown_file].write(table.markdown());
  files[latex_file].write(table.latex());
  files[page_file].write(report_page(study, results, lines));
  for (OutputFile& file : files) file.commit();
  return guarded;
}

}  // namespace blockgraph
