// Runs a study's cells. Each graph is loaded once, each of its partitions is made once in a process
// of its own, and each cell runs in a process under that.
#pragma once

#include "blockgraph/study/measure.hpp"
#include "blockgraph/study/sketch.hpp"
#include "blockgraph/study/study.hpp"

namespace blockgraph {

struct CellResult {
  enum class Status { ok, wrong, failed };

  Status status = Status::ok;
  std::string error;
  Measurement measured;  ///< Empty unless the status is `ok`.

  bool ok() const { return status == Status::ok; }
};

struct StudyResults {
  std::vector<CellResult> cells;
  std::map<std::size_t, Sketch> sketches;  ///< By `StudyCell::graph`.
  std::size_t resumed = 0;                 ///< Cells that an earlier command had finished.
};

/// Is told of each step as it ends.
struct StudyObserver {
  std::function<void(std::size_t cells)> resumed;
  std::function<void(const Graph&)> loaded;
  std::function<void(std::size_t cell, const CellResult&)> finished;
};

/// Cells that succeed are kept under `folder`, which must exist, and are not run again.
StudyResults run_study(const Study& study, const std::filesystem::path& folder,
                       const StudyObserver& observer = {});

}  // namespace blockgraph
