#include "blockgraph/query/service/meters.hpp"

#include <numeric>

#include <fmt/core.h>

#include "blockgraph/support/memory.hpp"

namespace blockgraph {
namespace {

std::string heading(std::string_view name, std::string_view type, std::string_view help) {
  return fmt::format("# HELP {0} {2}\n# TYPE {0} {1}\n", name, type, help);
}

std::string gauge(std::string_view name, std::string_view help, std::uint64_t value) {
  return heading(name, "gauge", help) + fmt::format("{} {}\n", name, value);
}

}  // namespace

void Meters::count_request(std::span<const Asked> queries, double seconds) {
  for (const Asked& asked : queries)
    ++by_status_.at(static_cast<std::size_t>(asked.verdict->status));
  ++by_duration_.at(
      static_cast<std::size_t>(std::ranges::lower_bound(bounds, seconds) - bounds.begin()));
  seconds_ += seconds;
}

std::uint64_t Meters::queries() const {
  return std::accumulate(by_status_.begin(), by_status_.end(), std::uint64_t{0});
}

std::string Meters::text(std::size_t unanswered, std::size_t clients) const {
  std::string text =
      heading("blockgraph_queries_total", "counter", "Queries, by what became of them.");
  for (std::size_t i = 0; i < by_status_.size(); ++i) {
    text += fmt::format("blockgraph_queries_total{{status=\"{}\"}} {}\n", status_names.at(i),
                        by_status_.at(i).load());
  }
  text += heading("blockgraph_responses_total", "counter", "HTTP responses, by their code.");
  for (std::size_t code = 0; code < by_code_.size(); ++code) {
    if (by_code_.at(code) > 0)
      text += fmt::format("blockgraph_responses_total{{code=\"{}\"}} {}\n", code,
                          by_code_.at(code).load());
  }
  text += heading("blockgraph_request_seconds", "histogram",
                  "From handing in a request's queries to its last answer.");
  std::uint64_t so_far = 0;
  for (std::size_t i = 0; i < by_duration_.size(); ++i) {
    so_far += by_duration_.at(i);
    text += fmt::format("blockgraph_request_seconds_bucket{{le=\"{}\"}} {}\n",
                        i < bounds.size() ? fmt::format("{}", bounds.at(i)) : "+Inf", so_far);
  }
  return text +
         fmt::format("blockgraph_request_seconds_sum {}\nblockgraph_request_seconds_count {}\n",
                     seconds_.load(), so_far) +
         gauge("blockgraph_unanswered_queries", "Queries that are queued or in flight.",
               unanswered) +
         gauge("blockgraph_connections", "Clients that are connected.", clients) +
         gauge("process_resident_memory_bytes", "Memory of this process, without worker processes.",
               resident_memory());
}

}  // namespace blockgraph
