// A study as it is written: a job, and lists of values to try in it.
#pragma once

#include "blockgraph/job/schema.hpp"

namespace blockgraph {

/// The values of one swept key. A value that is a map sets several keys.
using Axis = std::vector<Settings>;

inline constexpr double default_time_limit = 600;

struct StudyFile {
  std::filesystem::path path;
  Settings base;
  std::vector<Axis> axes;  ///< The last varies fastest.
  unsigned repeats = 3;
  double time_limit = default_time_limit;  ///< Seconds, for each partitioning, run and check.
};

/// What a study has beyond a job's keys, described for editors.
std::vector<Key> study_keys();

/// For text that stands for a file at `path`.
StudyFile parse_study(const std::string& text, const std::filesystem::path& path);

/// These read a key's or a flag's value. `name` starts their messages.
unsigned parse_repeats(const std::string& text, const std::string& name);
double parse_time_limit(const std::string& text, const std::string& name);

/// Puts these graphs, one to a path, in place of all that the study names.
void replace_graphs(StudyFile& study, const std::vector<std::string>& paths);

}  // namespace blockgraph
