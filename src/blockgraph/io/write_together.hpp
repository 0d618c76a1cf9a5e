#pragma once

#include "blockgraph/io/write_table.hpp"
#include "blockgraph/support/ranks.hpp"

namespace blockgraph {

/// A table that every rank has, written to one file: each rank formats a run of rows, and puts it
/// in its place in rank 0's draft. If some rank cannot see that draft, rank 0 writes the whole.
/// Keep this object until rank 0 has committed the file: any rank that outlives a failure removes
/// the draft.
class SharedWrite {
 public:
  /// Only rank 0 has a `file`.
  SharedWrite(const Table& table, TableFormat format, const std::filesystem::path& path,
              OutputFile* file, Ranks& ranks);

  std::uint64_t guarded_cells = 0;  ///< As `write_table` returns.

 private:
  std::optional<Leftover> removal_;
};

}  // namespace blockgraph
