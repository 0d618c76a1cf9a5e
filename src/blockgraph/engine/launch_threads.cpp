#include <deque>
#include <mutex>
#include <thread>

#include <fmt/core.h>

#include "blockgraph/engine/launch.hpp"

namespace blockgraph {

void launch_threads(const Work& work, const HandBack& hand_back) {
  if (work.workers == 1) return serve_runs(work, 0, {}, hand_back);

  std::vector<std::string> endpoints;
  for (unsigned rank = 0; rank < work.workers; ++rank) {
    endpoints.push_back(fmt::format("inproc://worker-{}", rank));
  }
  Network network{endpoints};
  std::deque<Link> links;
  for (unsigned rank = 0; rank < work.workers; ++rank) links.emplace_back(network, rank);

  std::once_flag first_failure;
  std::exception_ptr failure;
  const auto attempt = [&](const auto& action) {
    try {
      action();
    } catch (...) {
      std::call_once(first_failure, [&] { failure = std::current_exception(); });
      network.abandon();
    }
  };
  const auto serve = [&](unsigned rank) {
    attempt([&] { serve_runs(work, rank, {&network, &links[rank]}, hand_back); });
  };
  {
    std::vector<std::jthread> threads;
    attempt([&] {
      for (unsigned rank = 1; rank < work.workers; ++rank) threads.emplace_back(serve, rank);
    });
    serve(0);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace blockgraph
