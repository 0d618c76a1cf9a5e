#include "blockgraph/engine/worker.hpp"

#include <list>

#include "blockgraph/support/progress.hpp"
#include "blockgraph/support/stopwatch.hpp"

namespace blockgraph {
namespace {

struct InFlight {
  Stopwatch watch;
  ActiveRun run;
};

void retire(InFlight& flight, const Work& work, unsigned rank, const HandBack& hand_back) {
  ActiveRun& run = flight.run;
  run.finish();
  const WorkerMetrics metrics{rank, run.rounds(), flight.watch.seconds(), std::move(run.records())};
  Bytes piece;
  for (BlockIndex block = rank; block < work.graph.blocks.size(); block += work.workers) {
    piece.clear();
    encode(piece, PieceHeader{Piece::values, run.number(), block});
    run.state().pack_values(block, piece);
    hand_back(piece);
  }
  piece.clear();
  encode(piece, PieceHeader{Piece::metrics, run.number(), 0});
  encode(piece, metrics);
  hand_back(piece);
}

void check_own_blocks(const Work& work, unsigned rank) {
  if (!work.graph.integrity) return;
  for (BlockIndex block = rank; block < work.graph.blocks.size(); block += work.workers) {
    for (const auto& program : work.programs)
      work.graph.integrity->check_block(block, program->needs);
  }
}

}  // namespace

void serve_runs(const Work& work, unsigned rank, const Connection& connection,
                const HandBack& hand_back) {
  check_own_blocks(work, rank);
  if (connection.link != nullptr) connection.link->meet();
  if (connection.on_meeting) connection.on_meeting();

  Scratch scratch;
  std::list<InFlight> flights;
  std::vector<Bytes> batches(work.workers);
  std::vector<Decoder> readers;
  // Runs end in the same round on every worker, so all admit the same ones without conferring.
  for (std::uint32_t admitted = 0; admitted < work.programs.size() || !flights.empty();) {
    for (; admitted < work.programs.size() && flights.size() < work.options.capacity; ++admitted) {
      flights.push_back({{},
                         {admitted,
                          *work.programs[admitted],
                          work.graph,
                          {rank, work.workers},
                          work.options,
                          scratch}});
    }
    for (Bytes& batch : batches) batch.clear();
    for (InFlight& flight : flights) {
      flight.run.compute(connection.network);
      flight.run.write_sections(batches);
    }

    const Stopwatch barrier;
    if (connection.link != nullptr) connection.link->exchange(batches);
    const double waited = barrier.seconds();

    readers.clear();
    for (const Bytes& batch : batches) readers.emplace_back(batch);
    for (InFlight& flight : flights) flight.run.read_sections(readers, waited);
    flights.remove_if([&](InFlight& flight) {
      if (flight.run.is_over()) retire(flight, work, rank, hand_back);
      return flight.run.is_over();
    });
    if (rank == 0) progress().done.fetch_add(1, std::memory_order_relaxed);
  }
}

}  // namespace blockgraph
