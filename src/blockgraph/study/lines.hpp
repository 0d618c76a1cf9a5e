// A study's results as the lines of a table, which every file and chart is made from.
#pragma once

#include "blockgraph/study/run_study.hpp"

namespace blockgraph {

/// Named values, with units in the names. Every record of a kind has the same names.
using Record = std::vector<std::pair<std::string, Cell>>;

/// A cell of the study, or the serial baseline of a problem.
struct Line {
  const StudyCell& cell;
  const CellResult& result;  ///< For a baseline: of the cell that timed it.
  std::vector<std::string> labels;
  bool is_baseline = false;
  double baseline_seconds = 0;  ///< Zero if none of the problem's cells succeeded.

  /// Of each repeat.
  std::vector<double> seconds() const;
  /// The faster one, if two are in the middle.
  std::size_t median_repeat() const;
};

/// Problem by problem: its baseline, and then its cells.
std::vector<Line> lines_of(const Study& study, const StudyResults& results);

/// The dimensions in which the cells differ; the first three, if there is only one cell.
std::vector<std::size_t> varying_dimensions(const Study& study);

/// One repeat. A failed cell has only its labels, status and error.
Record run_record(const Study& study, const Line& line, std::size_t repeat);

/// That of the median repeat. If two are in the middle, its times are halfway between theirs.
Record median_record(const Study& study, const Line& line);

/// One worker's part in one round.
Record round_record(const RoundRecord& round);

/// What a reader of the figures must know, such as that workers outnumbered cores.
std::vector<std::string> notes_on(const Study& study, const std::vector<Line>& lines);

}  // namespace blockgraph
