// One run on one worker: which blocks compute, and what the worker tells its peers about it.
#pragma once

#include "blockgraph/engine/admission.hpp"
#include "blockgraph/engine/agenda.hpp"
#include "blockgraph/engine/window.hpp"
#include "blockgraph/support/stopwatch.hpp"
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

/// Comes before each query's answer, as the first worker hands it back.
struct AnswerHeader {
  std::uint64_t ticket;
  std::uint64_t bytes;
  Ending ending;
};

/// After a query has ended, the same object can `begin` another.
class ActiveRun {
 public:
  ActiveRun(const AnyProgram& program, const Work& work, Seat seat, Scratch& scratch);

  void begin(const Admission::Entrant& entrant);

  /// A round is these two calls, with the exchange of batches between them. `network` is null for
  /// a lone worker. Only the first worker keeps time, and the others give zero as `now`.
  void play(const Network* network, double now, std::vector<Bytes>& batches);
  void read_sections(std::vector<Decoder>& batches, double wait_seconds);

  bool is_over() const { return over_; }
  /// Gives every block of this worker its final values.
  void finish();
  /// For a query that is over, on the first worker.
  void pack_answer(Bytes& out);

  /// For checkpoints, between rounds. A run's progress is the same on every worker, and is loaded
  /// before its blocks.
  std::vector<char> save_progress();
  void load_progress(std::uint64_t round, std::span<const char> saved);
  void save_block(BlockIndex block, Bytes& out);
  void load_block(BlockIndex block, std::span<const char> saved);

  /// Whether the round under way is the last that is allowed.
  bool at_limit() const { return turn_.round + 1 == options_.max_rounds; }
  std::uint32_t number() const { return number_; }
  std::uint64_t rounds() const { return turn_.round; }
  double seconds() const { return watch_.seconds(); }
  std::uint64_t held_bytes() const { return turn_.held_bytes; }
  std::vector<RoundRecord>& records() { return records_; }
  Run& state() { return *run_; }

 private:
  /// What the workers' sections of one round add up to.
  struct Status {
    std::uint8_t flags = 0;
    std::uint64_t edges_scanned = 0;
    double least_key = infinity;
    std::vector<BlockIndex> active;
  };

  struct ProgramError : RunError {
    using RunError::RunError;
  };

  /// Says where a program's exception arose.
  template <class Call, class Place>
  void guarded(const Call& call, const Place& place) const {
    try {
      call();
    } catch (const std::exception& error) {
      throw ProgramError{program_.name + " failed " + place() + ": " + error.what()};
    } catch (...) {
      throw ProgramError{program_.name + " failed " + place() +
                         ": it threw something that is not a std::exception"};
    }
  }

  void take_starting_mail();
  void compute(const Network* network);
  void step(BlockIndex block, void (Run::*call)(Turn&));
  void route_postings(BlockIndex sender);
  void write_sections(std::vector<Bytes>& batches);
  void write_mail(std::vector<Bytes>& batches);
  void read_section(Decoder& in, Status& all);
  void wake_all();
  /// A job throws. A query ends alone.
  void fail(const std::string& why);

  std::string describe_limit(std::vector<BlockIndex> active) const;

  Stopwatch watch_;
  const AnyProgram& program_;
  const BlockGraph& graph_;
  const RunOptions& options_;
  Pager* pager_;
  Seat seat_;
  bool is_query_;
  bool eager_;
  std::unique_ptr<Run> run_;
  const Window first_window_;

  std::uint32_t number_ = 0;
  Order order_;
  Agenda ready_;
  Agenda deferred_;  ///< Blocks that asked to go again, which is not before the next round.
  Agenda posted_;    ///< Blocks whose mail moves at the end of the round.
  Window window_;
  Turn turn_;
  Bytes status_;               ///< The start of a section, which is the same for every peer.
  Buffer<std::size_t> sizes_;  ///< Of the batches, before this run's sections.
  RoundRecord record_;
  std::vector<RoundRecord> records_;
  Bytes findings_;  ///< Of all workers, on the first.
  Ending ending_ = Ending::answered;
  std::string failure_;
  bool over_ = false;
};

}  // namespace blockgraph
