#include "blockgraph/engine/metrics.hpp"

namespace blockgraph {

Counters& Counters::operator+=(const Counters& more) {
  steps += more.steps;
  edges_scanned += more.edges_scanned;
  within_block += more.within_block;
  between_blocks += more.between_blocks;
  for_workers += more.for_workers;
  between_workers += more.between_workers;
  bytes += more.bytes;
  touched += more.touched;
  return *this;
}

Counters RunMetrics::of_round(std::size_t round) const {
  Counters sum;
  for (const auto& records : by_worker) sum += records[round].counters;
  return sum;
}

Counters RunMetrics::total() const {
  Counters sum;
  for (std::size_t round = 0; round < recorded_rounds(); ++round) sum += of_round(round);
  return sum;
}

}  // namespace blockgraph
