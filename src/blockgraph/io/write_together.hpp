#pragma once

#include "blockgraph/io/write_table.hpp"
#include "blockgraph/support/ranks.hpp"

namespace blockgraph {

/// One file from all ranks: each formats an even run of the table's rows, and puts it in its place
/// in rank 0's draft. If some rank cannot see that draft, the text goes through rank 0. Keep this
/// object until rank 0 has committed the file: any rank that outlives a failure removes the draft.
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
