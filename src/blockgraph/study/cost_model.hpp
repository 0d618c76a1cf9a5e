// The cost of a job, in the form of Valiant's bulk synchronous model:
//
//     load + partition + the sum over rounds of (a * work + g * bytes + L) + write
//
// where a round's work and bytes are those of the worker that has most.
#pragma once

#include <array>
#include <string>

#include "blockgraph/engine/metrics.hpp"

namespace blockgraph {

/// What a run does. These are counts, so they carry over to another machine.
struct Workload {
  double rounds = 0;
  double work = 0;  ///< Vertices set up, edges scanned and messages sent.
  double bytes = 0;
};

/// Seconds for one of each count, on this machine: a, g and L.
struct Rates {
  double work = 0;
  double byte = 0;
  double round = 0;
};

struct Term {
  const char* name;
  double seconds;
};

struct Forecast {
  double load_seconds = 0;
  double partition_seconds = 0;  ///< With laying the blocks out.
  double write_seconds = 0;
  Workload workload;
  Rates rates;
  double memory = 0;     ///< Bytes.
  double cut_share = 0;  ///< Of the sample's edges.

  std::array<Term, 6> terms() const;
  Term dominant_term() const;

  /// What a report calls `seconds.compute`: work, bytes and barriers.
  double run_seconds() const;

  /// For this many runs on one partition.
  double total_seconds(unsigned runs = 1) const;
};

Workload workload_of(const RunMetrics& metrics, std::uint64_t vertices);

/// Shares out a recorded run's time. `barrier` is the seconds of a round that does nothing.
Rates fit_rates(const RunMetrics& metrics, const Workload& workload, double barrier);

/// A forecast for a graph of `size`, in vertices plus edges.
struct SizedForecast {
  double size = 0;
  Forecast forecast;
};

/// Each count grows by the power of the size that joins the two samples. Rates follow the larger's.
Forecast extrapolate(const SizedForecast& small, const SizedForecast& large, double size);

struct Interconnect {
  double bytes_per_second = 1.25e9;  ///< Out of one worker.
  double latency_seconds = 50e-6;
};

/// For `workers` that each have a core like this machine's, and that would have this workload.
/// `pair` is a forecast for two workers here.
Forecast project(Forecast pair, unsigned workers, const Workload& workload, Interconnect network);

}  // namespace blockgraph
