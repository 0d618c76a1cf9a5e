#include "blockgraph/study/run_study.hpp"

#include "blockgraph/study/isolate.hpp"
#include "blockgraph/study/journal.hpp"
#include "blockgraph/study/pilots.hpp"
#include "blockgraph/support/stopwatch.hpp"

namespace blockgraph {
namespace {

using Status = CellResult::Status;
using Indexes = std::vector<std::size_t>;

/// The result that stands for whatever `action` throws, if it does.
std::optional<CellResult> failure_of(const std::function<void()>& action) {
  try {
    action();
    return std::nullopt;
  } catch (const VerificationError& error) {
    return CellResult{Status::wrong, error.what()};
  } catch (const std::bad_alloc&) {
    return CellResult{Status::failed, "out of memory"};
  } catch (const std::exception& error) {
    return CellResult{Status::failed, error.what()};
  }
}

struct LoadedGraph {
  GraphSource source;
  Graph graph;
  double seconds = 0;
  Sketch sketch;
};

class StudyRun {
 public:
  StudyRun(const Study& study, const std::filesystem::path& folder, const StudyObserver& observer)
      : study_{study}, observer_{observer}, journal_{folder / "cells"} {
    results_.cells.resize(study.cells.size());
    for (const StudyCell& cell : study.cells)
      entries_.push_back(journal_.cell_entry(cell.job, study.repeats));
  }

  StudyResults run() {
    Indexes due;
    for (std::size_t index = 0; index < study_.cells.size(); ++index) {
      if (!journal_.read(entries_[index])) due.push_back(index);
    }
    results_.resumed = study_.cells.size() - due.size();
    if (results_.resumed > 0 && observer_.resumed) observer_.resumed(results_.resumed);
    std::erase_if(due, [&](std::size_t index) {
      const std::string& refusal = study_.cells[index].refusal;
      if (!refusal.empty()) finish(index, {Status::failed, refusal});
      return !refusal.empty();
    });
    for (const auto& [graph, cells] : grouped(due, &StudyCell::graph)) run_graph(cells);
    read_back();
    return std::move(results_);
  }

 private:
  std::map<std::size_t, Indexes> grouped(const Indexes& cells,
                                         std::size_t StudyCell::* shared) const {
    std::map<std::size_t, Indexes> groups;
    for (const std::size_t index : cells) groups[study_.cells[index].*shared].push_back(index);
    return groups;
  }

  void run_graph(const Indexes& cells) {
    const Job& job = study_.cells[cells[0]].job;
    LoadedGraph loaded{job.graph};
    auto& attributes = loaded.source.options.read.attributes;
    for (const std::size_t index : cells) attributes.append_range(study_.cells[index].attributes);
    const Stopwatch watch;
    if (const auto failure = failure_of([&] { loaded.graph = load(loaded.source); })) {
      for (const std::size_t index : cells) finish(index, *failure);
      return;
    }
    loaded.seconds = watch.seconds();
    if (observer_.loaded) observer_.loaded(loaded.graph);
    // The report says so if a graph has no picture, and the cells do not need one.
    failure_of([&] {
      loaded.sketch =
          isolated("drawing", study_.time_limit, [&] { return sketch_of(loaded.graph); });
    });
    journal_.write(journal_.graph_entry(job), encoded(loaded.sketch));
    for (const auto& [partition, sharing] : grouped(cells, &StudyCell::partition))
      run_partition(loaded, sharing);
  }

  void run_partition(const LoadedGraph& loaded, const Indexes& cells) {
    const auto work = [&](const Post& post) {
      const PartitionOptions& options = study_.cells[cells[0]].job.partition;
      const Stopwatch watch;
      Prepared prepared = is_store(loaded.source) ? prepare(loaded.source, options)
                                                  : Prepared{partition(loaded.graph, options),
                                                             loaded.seconds, watch.seconds()};
      for (const std::size_t index : cells) post(encoded(run_cell(loaded, prepared, index)));
    };
    std::size_t done = 0;
    bool is_recording = false;
    try {
      isolate("partitioning", study_.time_limit, work, [&](std::span<const char> bytes) {
        is_recording = true;
        finish(cells[done++], Decoder{bytes}.read<CellResult>());
        is_recording = false;
      });
    } catch (const Error& error) {
      if (is_recording) throw;  // A full disk ends the study, not just these cells.
      for (; done < cells.size(); ++done) finish(cells[done], {Status::failed, error.what()});
    }
  }

  CellResult run_cell(const LoadedGraph& loaded, Prepared& prepared, std::size_t index) const {
    const StudyCell& cell = study_.cells[index];
    CellResult result;
    Measurement& measured = result.measured;
    const unsigned references = cell.problem == index ? study_.repeats : 1;
    const auto failure = failure_of([&] {
      measured = isolated(cell.job.program, study_.time_limit,
                          [&] { return measure(cell.job, prepared, study_.repeats, references); });
    });
    if (failure) return *failure;
    for (const SketchPoint& point : loaded.sketch.points)
      measured.sketched_blocks.push_back(prepared.graph.address(point.vertex).block);
    // A program that fails on a sample of its graph has no forecast, and is measured all the same.
    failure_of([&] {
      Job job = cell.job;
      job.partition.method = prepared.graph.method;
      Forecast forecast = isolated("the forecast", study_.time_limit, [&] {
        return Pilots{loaded.graph, job, study_.time_limit}.forecast(job);
      });
      forecast.load_seconds = prepared.load_seconds;
      if (prepared.partition_seconds == 0) forecast.partition_seconds = 0;  // It is stored.
      measured.forecast = forecast;
    });
    return result;
  }

  /// Measurements wait on disk, where later cells do not inherit them.
  void finish(std::size_t index, const CellResult& result) {
    if (result.ok()) {
      journal_.write(entries_[index], encoded(result.measured));
    } else {
      results_.cells[index] = result;
    }
    if (observer_.finished) observer_.finished(index, result);
  }

  void read_back() {
    for (std::size_t index = 0; index < study_.cells.size(); ++index) {
      if (!results_.cells[index].ok()) continue;
      const auto bytes = journal_.read(entries_[index]);
      if (!bytes)
        throw RunError{"a finished cell has gone from the study's folder. Run the study again."};
      Decoder{*bytes}.read(results_.cells[index].measured);
      const StudyCell& cell = study_.cells[index];
      if (results_.sketches.contains(cell.graph)) continue;
      if (const auto sketch = journal_.read(journal_.graph_entry(cell.job)))
        Decoder{*sketch}.read(results_.sketches[cell.graph]);
    }
  }

  const Study& study_;
  const StudyObserver& observer_;
  Journal journal_;
  std::vector<std::string> entries_;
  StudyResults results_;
};

}  // namespace

StudyResults run_study(const Study& study, const std::filesystem::path& folder,
                       const StudyObserver& observer) {
  return StudyRun{study, folder, observer}.run();
}

}  // namespace blockgraph
