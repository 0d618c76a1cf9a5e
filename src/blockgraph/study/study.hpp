// A study as it is run: a list of jobs, its cells, with what they share and how they differ.
#pragma once

#include "blockgraph/study/study_file.hpp"

namespace blockgraph {

inline constexpr std::size_t most_cells = 10'000;

struct StudyCell {
  Job job;
  std::string refusal;                  ///< Why it cannot run, if that is known without its graph.
  std::vector<std::string> attributes;  ///< That its program and its partitioner read.
  std::vector<std::string> labels;      ///< One for each of the study's dimensions.

  /// Cells with equal numbers here share that thing. Each is the index of the first such cell.
  std::size_t graph = 0;
  std::size_t partition = 0;
  std::size_t problem = 0;  ///< A graph, a program and its parameters: what has one answer.
};

/// Every study has these dimensions, in this order, and then any key that tells its cells apart.
enum Dimension : std::size_t {
  graph_dimension,
  program_dimension,
  mode_dimension,
  partitioner_dimension,
  workers_dimension,
  transport_dimension,
  schedule_dimension
};

struct Study {
  std::filesystem::path path;
  std::vector<StudyCell> cells;
  std::vector<std::string> dimensions;
  unsigned repeats = 1;
  double time_limit = default_time_limit;
  std::vector<std::string> notes;
};

/// Makes every combination, less repeated ones, and refuses mistakes that would spoil a whole list.
/// `overrides` win over the file, swept keys included.
Study plan_study(const StudyFile& file, const Settings& overrides = {});

/// The settings under a prefix as one text, which is equal only for equal settings.
std::string settings_text(const Settings& settings, std::string_view prefix = {});

}  // namespace blockgraph
