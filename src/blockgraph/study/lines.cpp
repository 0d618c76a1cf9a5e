#include "blockgraph/study/lines.hpp"

#include <cmath>
#include <numeric>

#include "blockgraph/support/parallel.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

Cell count(std::uint64_t number) { return Int128{number}; }
Cell truth(bool value) { return std::string{value ? "true" : "false"}; }

void append(Record& record, const Record& more, bool known) {
  for (const auto& [name, cell] : more) record.emplace_back(name, known ? cell : Cell{});
}

Record counter_record(const Counters& counters) {
  return {{"block_steps", count(counters.steps)},
          {"edges_scanned", count(counters.edges_scanned)},
          {"messages_within_block", count(counters.within_block)},
          {"messages_between_blocks", count(counters.between_blocks)},
          {"messages_between_workers_before_combining", count(counters.for_workers)},
          {"messages_between_workers", count(counters.between_workers)},
          {"bytes_between_workers", count(counters.bytes)}};
}

Record cell_record(const Setup& setup, const Repeat& repeat) {
  const RunMetrics& metrics = repeat.metrics;
  double waiting = 0;
  for (const auto& records : metrics.by_worker) {
    for (const RoundRecord& round : records)
      waiting += round.wait_seconds / static_cast<double>(metrics.by_worker.size());
  }
  const double partitioning = setup.partition_seconds + setup.layout_seconds;
  const double rest = setup.load_seconds + metrics.compute_seconds + repeat.collect_seconds;
  Record record{{"wait_seconds", waiting},
                {"load_seconds", setup.load_seconds},
                {"partition_seconds", partitioning},
                {"collect_seconds", repeat.collect_seconds},
                {"verify_seconds", setup.verify_seconds},
                {"total_seconds", rest + partitioning},
                {"total_without_partitioning_seconds", rest},
                {"rounds", count(metrics.rounds)}};
  append(record, counter_record(metrics.total()), true);
  append(record,
         {{"peak_memory_bytes", count(setup.peak_memory)},
          {"blocks", count(setup.blocks)},
          {"cut_edges", count(setup.quality.cut_edges)},
          {"ghosts", count(setup.quality.ghosts)},
          {"boundary_vertices", count(setup.quality.boundary_vertices)},
          {"vertex_imbalance", setup.vertex_imbalance},
          {"edge_imbalance", setup.edge_imbalance},
          {"schedule_used", std::string{setup.schedule == Schedule::eager ? "eager" : "lockstep"}},
          {"workers_outnumber_cores", truth(metrics.by_worker.size() > available_cores())}},
         true);
  return record;
}

/// The faster and the slower of the two in the middle, which are the same for an odd count.
std::array<std::size_t, 2> middle_repeats(const std::vector<double>& seconds) {
  if (seconds.empty()) return {};
  std::vector<std::size_t> order(seconds.size());
  std::ranges::iota(order, 0);
  std::ranges::sort(order, {}, [&](std::size_t repeat) { return seconds[repeat]; });
  return {order[(order.size() - 1) / 2], order[order.size() / 2]};
}

/// It keeps the labels that all of its problem's cells share, apart from how they are run.
Line baseline_of(const std::vector<Line>& cells) {
  const Line& timer = *std::ranges::max_element(
      cells, {}, [](const Line& line) { return line.result.measured.reference.seconds.size(); });
  Line baseline{timer.cell, timer.result, timer.labels, true};
  for (std::size_t i = 0; i < baseline.labels.size(); ++i) {
    const bool is_shared = std::ranges::all_of(
        cells, [&](const Line& line) { return line.labels[i] == timer.labels[i]; });
    if (!is_shared || (i >= mode_dimension && i <= schedule_dimension)) baseline.labels[i].clear();
  }
  baseline.labels[mode_dimension] = "serial";
  baseline.labels[workers_dimension] = "1";
  if (timer.result.ok()) baseline.baseline_seconds = median(baseline.seconds());
  return baseline;
}

}  // namespace

std::vector<double> Line::seconds() const {
  if (is_baseline) return result.measured.reference.seconds;
  std::vector<double> all;
  for (const Repeat& repeat : result.measured.repeats)
    all.push_back(repeat.metrics.compute_seconds);
  return all;
}

std::size_t Line::median_repeat() const { return middle_repeats(seconds())[0]; }

std::vector<Line> lines_of(const Study& study, const StudyResults& results) {
  std::map<std::size_t, std::vector<Line>> problems;
  for (std::size_t i = 0; i < study.cells.size(); ++i)
    problems[study.cells[i].problem].push_back(
        {study.cells[i], results.cells[i], study.cells[i].labels});
  std::vector<Line> lines;
  for (auto& [problem, cells] : problems) {
    const Line baseline = baseline_of(cells);
    if (baseline.result.ok()) lines.push_back(baseline);
    for (const Line& line : cells)
      lines.emplace_back(line).baseline_seconds = baseline.baseline_seconds;
  }
  return lines;
}

std::vector<std::size_t> varying_dimensions(const Study& study) {
  if (study.cells.size() == 1) return {graph_dimension, program_dimension, mode_dimension};
  std::vector<std::size_t> varying;
  for (std::size_t i = 0; i < study.dimensions.size(); ++i) {
    const auto differs = [&](const StudyCell& cell) {
      return cell.labels[i] != study.cells[0].labels[i];
    };
    // The mode is what tells a baseline from its cells.
    if (i == mode_dimension || std::ranges::any_of(study.cells, differs)) varying.push_back(i);
  }
  return varying;
}

Record run_record(const Study& study, const Line& line, std::size_t repeat) {
  constexpr std::array statuses{"ok", "wrong", "failed"};
  const Measurement& measured = line.result.measured;
  const bool ok = line.result.ok();
  const bool ran = ok && !line.is_baseline;
  Record record;
  for (std::size_t i = 0; i < line.labels.size(); ++i)
    record.emplace_back(study.dimensions[i], line.labels[i]);
  record.emplace_back("repeat", count(repeat + 1));
  record.emplace_back("status", std::string{statuses[std::to_underlying(line.result.status)]});
  record.emplace_back("error", line.result.error);
  append(record,
         {{"verified_against",
           std::string{measured.reference.is_checker ? "serial checker" : "one block"}}},
         ran);
  append(record,
         {{"vertices", count(measured.setup.vertices)},
          {"edges", count(measured.setup.edges)},
          {"compute_seconds", ok ? line.seconds()[repeat] : 0}},
         ok);
  const Repeat none;
  append(record, cell_record(measured.setup, ran ? measured.repeats[repeat] : none), ran);
  const Forecast forecast = measured.forecast.value_or(Forecast{});
  append(record,
         {{"predicted_compute_seconds", forecast.run_seconds()},
          {"predicted_total_seconds", forecast.total_seconds()},
          {"predicted_rounds", std::round(forecast.workload.rounds)}},
         ran && measured.forecast);
  return record;
}

Record median_record(const Study& study, const Line& line) {
  const auto middle = middle_repeats(line.seconds());
  Record record = run_record(study, line, middle[0]);
  const Record slower = run_record(study, line, middle[1]);
  for (std::size_t i = 0; i < record.size(); ++i) {
    if (auto* real = std::get_if<double>(&record[i].second))
      *real = (*real + std::get<double>(slower[i].second)) / 2;
  }
  return record;
}

Record round_record(const RoundRecord& round) {
  Record record{{"compute_seconds", round.compute_seconds}, {"wait_seconds", round.wait_seconds}};
  append(record, counter_record(round.counters), true);
  return record;
}

std::vector<std::string> notes_on(const Study& study, const std::vector<Line>& lines) {
  std::vector<std::string> notes = study.notes;
  const auto note_cells = [&](const std::function<bool(const Line&)>& applies,
                              const std::string& note) {
    const auto cells = std::ranges::count_if(lines, [&](const Line& line) {
      return !line.is_baseline && line.result.ok() && applies(line);
    });
    if (cells > 0)
      notes.push_back("In " + counted(static_cast<std::uint64_t>(cells), "cell") + ", " + note);
  };
  note_cells([](const Line& line) { return line.cell.job.run.workers > available_cores(); },
             "workers outnumber this machine's " + counted(available_cores(), "core") +
                 ". Their counts carry over to a larger machine, and their times do not.");
  note_cells(
      [](const Line& line) {
        return line.result.measured.setup.schedule != line.cell.job.run.schedule;
      },
      "the program is not order-free, so it ran in lockstep.");
  note_cells([](const Line& line) { return !line.result.measured.reference.is_checker; },
             "the program has no serial checker. Its answer and its baseline come from its own run "
             "on one block.");
  return notes;
}

}  // namespace blockgraph
