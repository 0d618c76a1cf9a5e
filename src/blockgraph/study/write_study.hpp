// A study's folder: runs.csv, rounds.csv, table.md, table.tex and report.html.
#pragma once

#include "blockgraph/study/lines.hpp"

namespace blockgraph {

/// Creates the folder. Throws a `UsageError` if a file there cannot be written, or is an input.
void claim_folder(const Study& study, const std::filesystem::path& folder);

/// Returns how many CSV cells got a leading `'`.
std::uint64_t write_study(const Study& study, const StudyResults& results,
                          const std::filesystem::path& folder);

}  // namespace blockgraph
