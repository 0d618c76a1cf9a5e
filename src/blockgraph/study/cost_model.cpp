#include "blockgraph/study/cost_model.hpp"

#include <algorithm>
#include <cmath>

namespace blockgraph {
namespace {

/// Every round waits for the worker that has most.
template <class Of>
double sum_of_greatest(const RunMetrics& metrics, const Of& of) {
  double sum = 0;
  for (std::size_t round = 0; round < metrics.recorded_rounds(); ++round) {
    double greatest = 0;
    for (const auto& records : metrics.by_worker)
      greatest = std::max(greatest, static_cast<double>(of(records[round])));
    sum += greatest;
  }
  return sum;
}

}  // namespace

std::array<Term, 6> Forecast::terms() const {
  return {{{"load", load_seconds},
           {"partition", partition_seconds},
           {"compute", workload.work * rates.work},
           {"exchange", workload.bytes * rates.byte},
           {"barriers", workload.rounds * rates.round},
           {"write", write_seconds}}};
}

Term Forecast::dominant_term() const { return std::ranges::max(terms(), {}, &Term::seconds); }

double Forecast::run_seconds() const {
  return workload.work * rates.work + workload.bytes * rates.byte + workload.rounds * rates.round;
}

double Forecast::total_seconds(unsigned runs) const {
  return load_seconds + partition_seconds + runs * (run_seconds() + write_seconds);
}

Workload workload_of(const RunMetrics& metrics, std::uint64_t vertices) {
  const auto work = [](const RoundRecord& record) {
    const Counters& done = record.counters;
    return done.edges_scanned + done.within_block + done.between_blocks;
  };
  const double set_up =
      1 + static_cast<double>(vertices) / static_cast<double>(metrics.by_worker.size());
  return {
      .rounds = static_cast<double>(metrics.rounds),
      .work = set_up + sum_of_greatest(metrics, work),
      .bytes = sum_of_greatest(metrics, [](const auto& record) { return record.counters.bytes; })};
}

Rates fit_rates(const RunMetrics& metrics, const Workload& workload, double barrier) {
  const double computing =
      std::min(metrics.compute_seconds,
               sum_of_greatest(metrics, [](const auto& record) { return record.compute_seconds; }));
  const double between_steps = metrics.compute_seconds - computing;
  const double barriers = std::min(between_steps, barrier * workload.rounds);
  // Up to this cost, the rest of the time between steps is put down to packing and moving bytes.
  // Beyond it, so few bytes moved that the time went on something else, such as finishing.
  constexpr double slowest_byte = 20e-9;
  const double exchange = std::min(between_steps - barriers, slowest_byte * workload.bytes);
  return {.work = (metrics.compute_seconds - barriers - exchange) / workload.work,
          .byte = exchange / std::max(workload.bytes, 1.0),
          .round = barriers / std::max(workload.rounds, 1.0)};
}

Forecast extrapolate(const SizedForecast& small, const SizedForecast& large, double size) {
  Forecast whole = large.forecast;
  if (size <= large.size || large.size <= small.size) return whole;
  const double growth = size / large.size;
  // Two samples can suggest any power, so each is held to what graph algorithms can have.
  const auto grow = [&](double& value, double smaller, double least_power, double most_power) {
    const double power = smaller > 0 && value > 0
                             ? std::log(value / smaller) / std::log(large.size / small.size)
                             : 1;
    value *= std::pow(growth, std::clamp(power, least_power, most_power));
  };
  const Forecast& from = small.forecast;
  grow(whole.workload.rounds, from.workload.rounds, 0, 1);
  grow(whole.workload.work, from.workload.work, 0, 2);
  grow(whole.workload.bytes, from.workload.bytes, 0, 2);
  grow(whole.partition_seconds, from.partition_seconds, 0.9, 1.1);
  // Less of a larger graph stays in the caches. This power is fitted to recorded studies.
  const double slowing = std::pow(growth, 0.15);
  whole.rates.work *= slowing;
  whole.rates.byte *= slowing;
  whole.write_seconds *= growth;
  whole.memory +=
      std::max(0.0, whole.memory - from.memory) * (size - large.size) / (large.size - small.size);
  return whole;
}

Forecast project(Forecast pair, unsigned workers, const Workload& workload, Interconnect network) {
  pair.workload = workload;
  pair.rates.byte += 1 / network.bytes_per_second;
  // A worker hands a batch to each of its peers in turn.
  pair.rates.round = pair.rates.round * (workers - 1) + network.latency_seconds;
  return pair;
}

}  // namespace blockgraph
