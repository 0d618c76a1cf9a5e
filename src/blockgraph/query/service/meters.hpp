// What the service counts, in Prometheus's text format.
#pragma once

#include <atomic>

#include "blockgraph/query/service/desk.hpp"

namespace blockgraph {

/// Any thread may call it.
class Meters {
 public:
  void count_response(int code) { ++by_code_.at(static_cast<std::size_t>(code)); }
  void count_request(std::span<const Asked> queries, double seconds);

  std::uint64_t queries() const;
  std::string text(std::size_t unanswered, std::size_t clients) const;

 private:
  using Count = std::atomic<std::uint64_t>;
  static constexpr std::array bounds{0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025,
                                     0.05,   0.1,     0.25,   0.5,   1.0,    2.5,   5.0,  10.0};

  std::array<Count, status_names.size()> by_status_{};
  std::array<Count, 600> by_code_{};
  std::array<Count, bounds.size() + 1> by_duration_{};
  std::atomic<double> seconds_ = 0;
};

}  // namespace blockgraph
