// The round loop: the same code on every worker, whatever the transport.
#pragma once

#include <functional>

#include "blockgraph/engine/active_run.hpp"

namespace blockgraph {

/// What a worker hands back for a run.
enum class Piece : std::uint8_t { values, metrics, ready, answers };

struct PieceHeader {
  Piece kind;
  std::uint32_t run = 0;
  BlockIndex block = 0;
};

struct WorkerMetrics {
  unsigned rank = 0;
  std::uint64_t rounds = 0;
  double seconds = 0;
  std::vector<RoundRecord> records;
};

/// Receives a `PieceHeader`, followed by one block's values, `WorkerMetrics`, nothing, or answers.
using HandBack = std::function<void(std::span<const char>)>;

struct Connection {
  Network* network = nullptr;  ///< Both are null for a lone worker.
  Link* link = nullptr;
  std::function<void()> meet;  ///< If set, waits until all workers are connected.
  TakeOrders take_orders;      ///< For the first worker, if there is a feed.
};

void serve_runs(const Work& work, unsigned rank, const Connection& connection,
                const HandBack& hand_back);

}  // namespace blockgraph
