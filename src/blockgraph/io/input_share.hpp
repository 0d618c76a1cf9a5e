// How the ranks of a job divide a text between them. Each parses one run of rows, and the runs are
// in the order of the ranks.
#pragma once

#include "blockgraph/io/input.hpp"
#include "blockgraph/support/ranks.hpp"

namespace blockgraph {

/// A rank's part of one file, as fractions of its size.
struct FileShare {
  double from = 0;
  double to = 1;
};

/// The rank's part of each file, when the files are laid end to end and divided evenly.
std::vector<FileShare> shares_of(const std::vector<std::filesystem::path>& files,
                                 const Ranks& ranks);

/// Makes what is left of the input this rank's rows alone. All ranks call it at the same place.
/// A plain file is read only there. One that is compressed, or has a quoted line end, can only be
/// read from its start: the rows before the share are passed over without being parsed.
void keep_share(Input& input, const Dialect& dialect, FileShare share, Ranks& ranks);

}  // namespace blockgraph
