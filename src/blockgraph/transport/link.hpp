// Bytes between workers, over ZeroMQ. It knows nothing of graphs.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "blockgraph/support/bytes.hpp"

namespace blockgraph {

/// What the links of one process share. It must be made after any fork, and outlive its links.
class Network {
 public:
  /// Worker `i` listens at `endpoints[i]`: all `inproc://`, or all `ipc://`.
  explicit Network(std::vector<std::string> endpoints);
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  ~Network();

  /// Makes every wait on this network throw `Abandoned`. Any thread may call it.
  void abandon() { abandoned_ = true; }
  bool abandoned() const { return abandoned_; }

 private:
  friend class Link;
  struct Context;
  std::unique_ptr<Context> context_;
  std::vector<std::string> endpoints_;
  std::atomic<bool> abandoned_ = false;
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
  struct Sockets;
  std::unique_ptr<Sockets> sockets_;
};

}  // namespace blockgraph
