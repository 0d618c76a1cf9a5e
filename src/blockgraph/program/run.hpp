// What the engine sees of a program: no types, and one virtual call for each block step.
// Authors do not use this file; runner.hpp implements it for them.
#pragma once

#include <limits>
#include <memory>
#include <typeindex>
#include <vector>

#include "blockgraph/graph/block_graph.hpp"
#include "blockgraph/graph/table.hpp"
#include "blockgraph/support/bytes.hpp"

namespace blockgraph {

class Ranks;

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// The key of work that goes first and takes no part in placing the window.
inline constexpr double no_key = -infinity;

/// One object of each type, kept by a worker between steps so that they need not allocate.
class Scratch {
 public:
  template <class T>
  T& get() {
    for (const auto& [type, item] : items_) {
      if (*type == typeid(T)) return *static_cast<T*>(item.get());
    }
    return *static_cast<T*>(items_.emplace_back(&typeid(T), std::make_shared<T>()).second.get());
  }

 private:
  std::vector<std::pair<const std::type_info*, std::shared_ptr<void>>> items_;
};

/// Letters that one step posted to one block.
struct Posting {
  BlockIndex block;
  std::size_t letters;  ///< Before any combining.
  double least_key;
};

/// What the engine tells a step, and what it learns from it.
struct Turn {
  const Block* block = nullptr;
  Needs needs;
  std::uint64_t round = 0;
  std::uint32_t phase = 0;
  bool phase_begins = false;
  double horizon = infinity;
  double key_step = 1;

  std::uint64_t edges_scanned = 0;
  std::uint64_t local_messages = 0;
  std::optional<double> again;  ///< The key at which the block wants another step.
  bool stop = false;
  bool next_phase = false;
  Buffer<Posting> postings;

  // Only queries have these.
  std::uint64_t touched = 0;     ///< Vertices, since the engine last looked.
  std::uint64_t held_bytes = 0;  ///< Of the query's state on this worker.
  Bytes findings;                ///< On their way to the first worker.
};

/// One worker's share of one run.
class Run {
 public:
  virtual ~Run() = default;

  /// Posts the starting mail. False if there is no `start`, so that every block begins awake.
  virtual bool start(Turn& turn) = 0;
  virtual void compute(Turn& turn) = 0;
  virtual void finish(Turn& /*turn*/) {}

  /// Each takes the letters posted to a block: to its inbox, nowhere, or onto the wire.
  virtual void deliver(BlockIndex block) = 0;
  virtual void discard(BlockIndex block) = 0;
  virtual std::size_t pack(BlockIndex block, Bytes& out) = 0;
  virtual void unpack(BlockIndex block, Decoder& in) = 0;
  /// Forgets all that is posted, after a step that failed.
  virtual void drop_mail() = 0;

  /// Takes what this worker's steps added in the round.
  virtual void pack_total(Bytes& out) = 0;
  /// Every worker merges every share in the same order, so that all see the same total.
  virtual void merge_total(Decoder& in) = 0;
  virtual void end_round(bool phase_ends) = 0;

  /// A job's result.
  virtual void pack_values(BlockIndex /*block*/, Bytes& /*out*/) {}

  /// All that a job keeps between rounds: a block's memory and inbox, and the totals.
  virtual void save_block(BlockIndex /*block*/, Bytes& /*out*/) {}
  virtual void load_block(BlockIndex /*block*/, Decoder& /*in*/) {}
  virtual void save_totals(Bytes& /*out*/) {}
  virtual void load_totals(Decoder& /*in*/) {}

  /// A query's run is used again and again: `pose`, rounds, `pack_answer`, `release`.
  virtual void pose(Decoder& /*request*/) {}
  virtual void pack_answer(Bytes& /*out*/) {}
  virtual void release() {}
};

/// Puts blocks' values in the order of their ids. Threads may add different blocks at once.
class Collector {
 public:
  virtual ~Collector() = default;
  virtual void add(std::span<const Id> ids, Decoder& values) = 0;
  virtual Table table() = 0;
};

/// A program with its parameters.
class AnyProgram {
 public:
  virtual ~AnyProgram() = default;
  virtual std::unique_ptr<Run> run(const BlockGraph& graph, Scratch& scratch) const = 0;
  /// Only for jobs. Given `sharers`, it keeps only this rank's run of the values.
  virtual std::unique_ptr<Collector> collector(const BlockGraph& /*graph*/,
                                               Ranks* /*sharers*/) const {
    return {};
  }
  /// Only for queries: a block's worker calls it once, before the first of them.
  virtual void prepare(const BlockGraph& /*graph*/, BlockIndex /*block*/,
                       Scratch& /*scratch*/) const {}

  std::string name;
  Needs needs;
  bool order_free = false;
  bool can_be_saved = false;  ///< Whether its blocks' state can go in a checkpoint.
  double key_step = 1;        ///< About how much a key grows along one edge.
};

}  // namespace blockgraph
