#include "blockgraph/engine/worker.hpp"

#include "blockgraph/engine/keeper.hpp"
#include "blockgraph/support/progress.hpp"
#include "blockgraph/support/stopwatch.hpp"

namespace blockgraph {
namespace {

class Worker {
 public:
  Worker(const Work& work, unsigned rank, const Connection& connection, const HandBack& hand_back)
      : work_{work},
        seat_{rank, work.workers},
        connection_{connection},
        hand_back_{hand_back},
        admission_{work},
        batches_(work.workers) {
    if (work.options.checkpoints != nullptr) keeper_.emplace(work, seat_);
  }

  void serve() {
    get_ready();
    const Stopwatch watch;
    while (!admission_.is_exhausted() || !flights_.empty()) {
      while (const auto entrant = admission_.next(flights_.size())) admit(*entrant);
      if (seat_.rank != 0 || admission_.listen(connection_.take_orders, flights_.size())) {
        play_round();
      } else if (connection_.network != nullptr && connection_.network->abandoned()) {
        throw Abandoned{};
      }
    }
    if (work_.feed == nullptr) return;
    hand_back(PieceHeader{Piece::metrics},
              WorkerMetrics{seat_.rank, rounds_, watch.seconds(), {of_queries_}});
  }

 private:
  template <class... Parts>
  void hand_back(const Parts&... parts) {
    piece_.clear();
    (encode(piece_, parts), ...);
    hand_back_(piece_);
  }

  template <class Visit>
  void for_own_blocks(const Visit& visit) const {
    for (BlockIndex block = seat_.rank; block < work_.graph.blocks.size(); block += seat_.workers) {
      visit(block);
    }
  }

  void get_ready() {
    if (work_.pager != nullptr)
      for_own_blocks([&](auto block) { work_.pager->preload(work_.graph.blocks[block]); });
    if (connection_.meet) connection_.meet();
    if (work_.feed == nullptr) return;
    for_own_blocks([&](auto block) { work_.programs[0]->prepare(work_.graph, block, scratch_); });
    if (connection_.link != nullptr) connection_.link->exchange(batches_);
    if (seat_.rank == 0) hand_back(PieceHeader{Piece::ready});
  }

  void admit(const Admission::Entrant& entrant) {
    if (spares_.empty()) {
      spares_.push_back(std::make_unique<ActiveRun>(*entrant.program, work_, seat_, scratch_));
    }
    flights_.push_back(std::move(spares_.back()));
    spares_.pop_back();
    flights_.back()->begin(entrant);
    if (keeper_) keeper_->restore(*flights_.back());
  }

  void play_round() {
    std::uint64_t held_bytes = 0;
    for (const auto& run : flights_) held_bytes += run->held_bytes();
    for (Bytes& batch : batches_) batch.clear();
    if (keeper_) Keeper::reserve_head(batches_);
    admission_.write_head(batches_, held_bytes);
    Stopwatch watch;
    const double now = seat_.rank == 0 ? clock_seconds() : 0;
    for (const auto& run : flights_) run->play(connection_.network, now, batches_);
    of_queries_.compute_seconds += watch.lap();
    if (keeper_) keeper_->write_head(*flights_.front(), batches_);

    if (connection_.link != nullptr) connection_.link->exchange(batches_);
    const double waited = watch.lap();
    of_queries_.wait_seconds += waited;

    readers_.clear();
    for (const Bytes& batch : batches_) readers_.emplace_back(batch);
    if (keeper_) keeper_->read_heads(readers_);
    admission_.read_heads(readers_, flights_.size());
    for (const auto& run : flights_) run->read_sections(readers_, waited);
    if (!std::ranges::all_of(readers_, &Decoder::done)) {
      throw RunError{"workers disagree on which runs are in flight"};
    }
    if (keeper_) keeper_->save_if_due(*flights_.front());
    retire_runs();
    ++rounds_;
  }

  void retire_runs() {
    answers_.clear();
    encode(answers_, PieceHeader{Piece::answers});
    for (auto& run : flights_) {
      if (!run->is_over()) continue;
      work_.feed == nullptr ? retire_job(*run) : retire_query(run);
      run.reset();
    }
    const std::size_t ended = std::erase(flights_, nullptr);
    if (seat_.rank != 0) return;
    if (answers_.size() > sizeof(PieceHeader)) hand_back_(answers_);
    progress().done.fetch_add(work_.feed == nullptr ? 1 : ended, std::memory_order_relaxed);
  }

  void retire_job(ActiveRun& run) {
    run.finish();
    const WorkerMetrics metrics{seat_.rank, run.rounds(), run.seconds(), std::move(run.records())};
    for_own_blocks([&](BlockIndex block) {
      piece_.clear();
      encode(piece_, PieceHeader{Piece::values, run.number(), block});
      run.state().pack_values(block, piece_);
      hand_back_(piece_);
    });
    hand_back(PieceHeader{Piece::metrics, run.number()}, metrics);
  }

  void retire_query(std::unique_ptr<ActiveRun>& run) {
    if (seat_.rank == 0) run->pack_answer(answers_);
    of_queries_.counters += run->records().front().counters;
    run->state().release();
    admission_.note_end();
    spares_.push_back(std::move(run));
  }

  const Work& work_;
  Seat seat_;
  const Connection& connection_;
  const HandBack& hand_back_;
  Admission admission_;
  std::optional<Keeper> keeper_;
  Scratch scratch_;
  std::vector<std::unique_ptr<ActiveRun>> flights_;
  std::vector<std::unique_ptr<ActiveRun>> spares_;  ///< Of queries that have ended.
  std::vector<Bytes> batches_;
  std::vector<Decoder> readers_;
  Bytes piece_;
  Bytes answers_;
  RoundRecord of_queries_;  ///< Of all rounds together: a service has no end of them.
  std::uint64_t rounds_ = 0;
};

}  // namespace

void serve_runs(const Work& work, unsigned rank, const Connection& connection,
                const HandBack& hand_back) {
  Worker{work, rank, connection, hand_back}.serve();
}

}  // namespace blockgraph
