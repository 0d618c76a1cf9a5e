#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include <fmt/core.h>

#include "blockgraph/engine/launch.hpp"
#include "blockgraph/transport/cluster.hpp"

namespace blockgraph {

namespace {

/// Serves workers `first` to `last`, a thread each.
void serve_together(const Work& work, unsigned first, unsigned last, Network& network,
                    const std::function<void(unsigned)>& serve) {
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
    if (own && work.options.cluster != nullptr) own = work.options.cluster->fail(own);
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
  const auto take_part = [&](unsigned rank) {
    attempt([&] { serve(rank); });
    --network.vitals().threads;
  };
  network.vitals().threads = static_cast<int>(last - first);
  {
    std::vector<std::jthread> threads;
    attempt([&] {
      for (unsigned rank = first + 1; rank < last; ++rank) threads.emplace_back(take_part, rank);
    });
    take_part(first);
  }
  network.vitals().threads = 1;
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

void launch_threads(const Work& work, const HandBack& hand_back) {
  const TakeOrders take_orders = [&](std::size_t most, bool idle, Bytes& out) {
    if (idle) await_input(work.feed->signal());
    return work.feed->take(most, out);
  };
  if (Cluster* cluster = work.options.cluster) {
    const auto& firsts = cluster->first_workers;
    Network& network = cluster->network();
    return serve_together(
        work, firsts[cluster->rank], firsts[cluster->rank + 1], network, [&](unsigned rank) {
          serve_runs(work, rank, {&network, &cluster->link(rank), {}, take_orders}, hand_back);
        });
  }
  if (work.workers == 1) return serve_runs(work, 0, {.take_orders = take_orders}, hand_back);

  std::vector<std::string> endpoints;
  for (unsigned rank = 0; rank < work.workers; ++rank) {
    endpoints.push_back(fmt::format("inproc://worker-{}", rank));
  }
  Network network{endpoints};
  std::deque<Link> links;
  for (unsigned rank = 0; rank < work.workers; ++rank) links.emplace_back(network, rank);

  serve_together(work, 0, work.workers, network, [&](unsigned rank) {
    serve_runs(work, rank, {&network, &links[rank], {}, take_orders}, hand_back);
  });
}

}  // namespace blockgraph
