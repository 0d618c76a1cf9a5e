// Bytes between workers, over ZeroMQ. It knows nothing of graphs.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "blockgraph/support/bytes.hpp"

namespace blockgraph {

/// How the threads of one process are faring.
struct Vitals {
  std::atomic<bool> abandoned = false;
  std::atomic<bool> stalled = false;  ///< Everyone everywhere has waited too long.
  std::atomic<int> threads = 1;       ///< That have work to do, or wait for a batch.
  std::atomic<int> waiting = 0;
  std::atomic<std::uint64_t> frames = 0;  ///< That ended a long wait.
};

/// What the links of one process share. It must be made after any fork, and outlive its links.
class Network {
 public:
  struct Wiring;

  /// Worker `i` listens at `endpoints[i]`: all `inproc://`, or all `ipc://`.
  explicit Network(std::vector<std::string> endpoints, std::uint8_t epoch = 0);
  Network(std::unique_ptr<Wiring> wiring, std::shared_ptr<Vitals> vitals);
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  ~Network();

  /// Makes every wait on this network throw `Abandoned`. Any thread may call it.
  void abandon() { vitals_->abandoned = true; }
  bool abandoned() const { return vitals_->abandoned; }
  Vitals& vitals() { return *vitals_; }

 private:
  friend class Link;
  std::unique_ptr<Wiring> wiring_;
  std::shared_ptr<Vitals> vitals_ = std::make_shared<Vitals>();
};

/// Thrown in a worker that stops because another failed.
struct Abandoned : RunError {
  Abandoned() : RunError{"another worker failed"} {}
};

/// One worker's connections to all the others. One thread at a time may use it.
///
/// Sends are only queued, so a link must stay open until every worker has finished.
class Link {
 public:
  Link(Network& network, unsigned rank);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link();

  /// Waits until every worker has arrived, for at most a minute.
  void meet();

  /// Sends `batches[i]` to each worker `i`, and replaces it with the batch that `i` sent here.
  /// This is the barrier. It lasts as long as the slowest worker computes: whoever started the
  /// workers watches for their failure, and ends the wait.
  void exchange(std::vector<Bytes>& batches);

 private:
  struct Ends;
  std::unique_ptr<Ends> ends_;
};

}  // namespace blockgraph
