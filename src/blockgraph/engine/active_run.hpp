// One run on one worker: which blocks compute, and what the worker tells its peers about it.
#pragma once

#include "blockgraph/engine/agenda.hpp"
#include "blockgraph/engine/engine.hpp"
#include "blockgraph/engine/window.hpp"
#include "blockgraph/transport/link.hpp"

namespace blockgraph {

/// Blocks are dealt in turn, so that a frontier, which spans neighbouring blocks, is shared.
struct Seat {
  unsigned rank = 0;
  unsigned workers = 1;

  unsigned worker_of(BlockIndex block) const { return block % workers; }
  bool holds(BlockIndex block) const { return worker_of(block) == rank; }
};

inline Schedule schedule_for(const AnyProgram& program, const RunOptions& options) {
  return program.order_free ? options.schedule : Schedule::lockstep;
}

class ActiveRun {
 public:
  ActiveRun(std::uint32_t number, const AnyProgram& program, const BlockGraph& graph, Seat seat,
            const RunOptions& options, Scratch& scratch);

  /// A round is these three calls, with the exchange of batches between the second and third.
  /// `network` is null for a lone worker.
  void compute(const Network* network);
  void write_sections(std::vector<Bytes>& batches);
  void read_sections(std::vector<Decoder>& batches, double wait_seconds);

  bool is_over() const { return over_; }
  /// Gives every block of this worker its final values.
  void finish();

  std::uint32_t number() const { return number_; }
  std::uint64_t rounds() const { return turn_.round; }
  std::vector<RoundRecord>& records() { return records_; }
  Run& state() { return *run_; }

 private:
  /// What each worker tells all the others after a round.
  struct Status {
    std::uint32_t run = 0;
    std::uint16_t stop = 0;
    std::uint16_t next_phase = 0;
    std::uint64_t waiting = 0;  ///< Blocks that have work: this worker's, and those it wrote to.
    std::uint64_t edges_scanned = 0;
    double least_key = infinity;
  };

  void step(BlockIndex block, void (Run::*call)(Turn&));
  void route_postings(BlockIndex sender);
  void wake_all();
  [[noreturn]] void refuse_more_rounds(std::vector<BlockIndex> active) const;

  std::uint32_t number_;
  const AnyProgram& program_;
  const BlockGraph& graph_;
  Seat seat_;
  bool eager_;
  std::uint64_t max_rounds_;
  std::unique_ptr<Run> run_;

  Agenda ready_;
  Agenda deferred_;  ///< Blocks that asked to go again, which is not before the next round.
  Agenda posted_;    ///< Blocks whose mail moves at the end of the round.
  Window window_;
  Turn turn_;
  Bytes tail_;  ///< The end of a section, which is the same for every peer.
  RoundRecord record_;
  std::vector<RoundRecord> records_;
  bool over_ = false;
};

}  // namespace blockgraph
