#include "blockgraph/engine/gathering.hpp"

#include "blockgraph/transport/cluster.hpp"

namespace blockgraph {

Gathering::Gathering(const Work& work) : work_{work}, results_(work.programs.size()) {
  Ranks* sharers = work.options.whole_result ? nullptr : work.options.cluster;
  for (const auto& program : work.programs)
    collectors_.push_back(program->collector(work.graph, sharers));
  for (Result& result : results_) result.metrics.by_worker.resize(work.workers);
}

std::span<const Id> Gathering::ids_of(std::span<const char> piece) const {
  const auto header = Decoder{piece}.read<PieceHeader>();
  if (header.kind != Piece::values) return {};
  const Block& block = work_.graph.blocks[header.block];
  if (work_.pager != nullptr) work_.pager->admit(block);
  return block.ids.first(block.owned);
}

void Gathering::take(std::span<const char> piece) {
  std::unique_lock lock{mutex_};
  if (!collecting_) {
    collecting_.emplace();
    if (work_.pager != nullptr) work_.pager->release();
  }
  if (work_.options.cluster != nullptr) return held_.emplace_back().append(piece);
  lock.unlock();
  add(ids_of(piece), piece);
}

void Gathering::pass_on(std::size_t index, Bytes& out) {
  const Bytes piece = std::move(held_[index]);
  const auto ids = ids_of(piece);
  encode(out, static_cast<std::uint32_t>(ids.size()));
  encode_each(out, ids);
  encode(out, std::uint64_t{piece.size()});
  out.append(piece);
}

void Gathering::add(std::span<const Id> ids, std::span<const char> piece) {
  Decoder in{piece};
  const auto header = in.read<PieceHeader>();
  if (header.kind == Piece::values) return collectors_.at(header.run)->add(ids, in);
  const std::lock_guard lock{mutex_};
  add_metrics(results_.at(header.run).metrics, in.read<WorkerMetrics>());
}

std::vector<Result> Gathering::finish() {
  const BlockGraph& graph = work_.graph;
  if (Cluster* cluster = work_.options.cluster) {
    Buffer<Id> ids;
    cluster->share(held_.size(), std::bind_front(&Gathering::pass_on, this), [&](Decoder& in) {
      in.read(ids);
      if (!ids.empty() && rank(std::ranges::max(ids)) >= graph.graph.vertex_count())
        throw RunError{"a rank sent the value of a vertex that the graph does not have"};
      add(ids, in.take(in.read<std::uint64_t>()));
    });
  }
  if (work_.pager != nullptr) work_.pager->release();
  for (std::size_t i = 0; i < results_.size(); ++i) {
    static_cast<Table&>(results_[i]) = collectors_[i]->table();
    results_[i].schedule = schedule_for(*work_.programs[i], work_.options);
    results_[i].collect_seconds = collecting_ ? collecting_->seconds() : 0;
  }
  return std::move(results_);
}

void add_metrics(RunMetrics& metrics, WorkerMetrics worker) {
  metrics.rounds = worker.rounds;
  metrics.compute_seconds = std::max(metrics.compute_seconds, worker.seconds);
  metrics.by_worker.at(worker.rank) = std::move(worker.records);
}

}  // namespace blockgraph
