// One cell of a study: its runs, and the proof that their answers are right.
#pragma once

#include "blockgraph/job/schema.hpp"
#include "blockgraph/study/cost_model.hpp"

namespace blockgraph {

struct Repeat {
  RunMetrics metrics;
  double collect_seconds = 0;
};

/// What all of a cell's repeats have in common.
struct Setup {
  std::uint64_t vertices = 0;
  std::uint64_t edges = 0;
  std::uint64_t blocks = 0;
  PartitionQuality quality;
  double vertex_imbalance = 1;
  double edge_imbalance = 1;
  Schedule schedule = Schedule::lockstep;  ///< The one used, which the program may have imposed.
  double load_seconds = 0;
  double partition_seconds = 0;
  double layout_seconds = 0;  ///< Building the arcs and views that the program reads.
  double verify_seconds = 0;
  std::uint64_t peak_memory = 0;
};

/// The independent answer, whose time is the serial baseline.
struct Reference {
  bool is_checker = true;  ///< Or else the program itself, on one block and one worker.
  std::vector<double> seconds;
};

struct Measurement {
  Setup setup;
  std::vector<Repeat> repeats;
  Reference reference;
  std::optional<Forecast> forecast;
  std::vector<BlockIndex> sketched_blocks;  ///< The block of each vertex of the graph's `Sketch`.
};

/// Runs the job `repeats` times, and the reference `references` times. Throws a `VerificationError`
/// if any answer is wrong. The peak memory is the process's, so give it a process of its own.
Measurement measure(const Job& job, Prepared& prepared, unsigned repeats, unsigned references);

/// Halfway between the middle two, if there are two. There must be a value.
double median(std::vector<double> values);

}  // namespace blockgraph
