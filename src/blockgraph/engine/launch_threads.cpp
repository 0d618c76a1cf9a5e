#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include <fmt/core.h>

#include "blockgraph/engine/launch.hpp"

namespace blockgraph {

void launch_threads(const Work& work, const HandBack& hand_back) {
  const TakeOrders take_orders = [&](std::size_t most, bool idle, Bytes& out) {
    if (idle) await_input(work.feed->signal());
    return work.feed->take(most, out);
  };
  if (work.workers == 1) return serve_runs(work, 0, {.take_orders = take_orders}, hand_back);

  std::vector<std::string> endpoints;
  for (unsigned rank = 0; rank < work.workers; ++rank) {
    endpoints.push_back(fmt::format("inproc://worker-{}", rank));
  }
  Network network{endpoints};
  std::deque<Link> links;
  for (unsigned rank = 0; rank < work.workers; ++rank) links.emplace_back(network, rank);

  std::mutex mutex;
  std::condition_variable left;
  unsigned serving = 0;
  std::exception_ptr failure;
  const auto attempt = [&](const auto& action) {
    std::unique_lock lock{mutex};
    ++serving;
    lock.unlock();
    std::exception_ptr own;
    try {
      action();
    } catch (...) {
      own = std::current_exception();
    }
    lock.lock();
    --serving;
    left.notify_all();
    if (!own || failure) return;
    failure = own;
    network.abandon();
    const bool all_left =
        left.wait_for(lock, std::chrono::seconds{2}, [&] { return serving == 0; });
    if (!all_left && work.options.on_slow_failure != nullptr) work.options.on_slow_failure(failure);
  };
  const auto serve = [&](unsigned rank) {
    attempt([&] { serve_runs(work, rank, {&network, &links[rank], {}, take_orders}, hand_back); });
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
