// Which runs start in which round. Every worker holds the same queue and the same figures, so all
// admit the same runs without conferring. A job's queue is its list of programs. Queries join the
// queue through the head of the first worker's batch, and every head says how much memory its
// worker's runs hold.
#pragma once

#include <functional>

#include "blockgraph/engine/engine.hpp"
#include "blockgraph/engine/pager.hpp"

namespace blockgraph {

/// What all the workers of one launch are given.
struct Work {
  const BlockGraph& graph;
  const Programs& programs;
  const RunOptions& options;
  unsigned workers;
  Feed* feed = nullptr;    ///< If set, there is one program, and a run of it for each query.
  Pager* pager = nullptr;  ///< Set if the graph lies in a store.
  std::uint8_t epoch = 0;  ///< How often the workers have been launched before.
};

/// `Feed::take`, as the first worker reaches it. If `idle`, it first waits a little for orders.
using TakeOrders = std::function<bool(std::size_t most, bool idle, Bytes& out)>;

class Admission {
 public:
  struct Entrant {
    std::uint32_t number;
    const AnyProgram* program;
    Order order;
    std::span<const char> request;  ///< Valid until the next `read_heads`.
  };

  explicit Admission(const Work& work);

  /// The next run, if there is room for it beside those in flight.
  std::optional<Entrant> next(std::size_t in_flight);
  bool is_exhausted() const { return !open_ && waiting_ == 0; }

  /// For the first worker: takes the orders that its next head will announce. False if there is
  /// nothing to announce or to compute, so that a round would be wasted.
  bool listen(const TakeOrders& take, std::size_t in_flight);

  void write_head(std::vector<Bytes>& batches, std::uint64_t held_bytes);
  void read_heads(std::vector<Decoder>& batches, std::size_t in_flight);

  void note_end() { typical_bytes_ *= 0.9; }

 private:
  const Work& work_;
  bool open_;  ///< Whether more may join the queue.
  bool closing_ = false;
  Bytes news_;
  Bytes queue_;
  std::size_t admitted_bytes_ = 0;  ///< At the front of the queue.
  std::size_t waiting_;
  std::uint32_t admitted_ = 0;

  /// What a run is expected to grow to: at first a whole-graph search, and then what runs are seen
  /// to hold. It rises at once, and falls only as runs end.
  double typical_bytes_;
};

}  // namespace blockgraph
