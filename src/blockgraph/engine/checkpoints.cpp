#include "blockgraph/engine/checkpoints.hpp"

#include <fstream>

#include <fmt/core.h>

#include "blockgraph/support/fresh_tag.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {

namespace fs = std::filesystem;

Checkpoints::Checkpoints(const CheckpointOptions& options, Terms job, Ranks& ranks)
    : files_{options.folder}, every_{options.every}, ranks_{ranks}, blank_{.job = std::move(job)} {
  const std::string folder = printable(options.folder.string());
  if (ranks.rank == 0) claim_folder(options.resume);
  ranks.wait_for_all();
  if (std::error_code error; !fs::exists(files_.lock(), error)) {
    throw UsageError{
        fmt::format("rank {} does not see the folder {} that rank 0 does. Keep "
                    "checkpoints on storage that all hosts share.",
                    ranks.rank, folder)};
  }
  const auto found = rounds();
  for (std::size_t i = 0; i < found.size() && !newest_; ++i) newest_ = read_manifest(found[i]);
  if (options.resume && found.empty())
    notes.push_back(folder + " holds no checkpoint, so the job started from the beginning");
  if (!newest_) return;
  if (const auto difference = disagreement(blank_.job, "here", newest_->job, "there")) {
    throw UsageError{
        fmt::format("the checkpoint in {} is of another job: {}. Run the job as it "
                    "was, or name another --checkpoint.",
                    folder, *difference)};
  }
}

void Checkpoints::claim_folder(bool resume) {
  const std::string folder = printable(files_.folder().string());
  std::error_code error;
  fs::create_directories(files_.folder(), error);
  if (error || !std::ofstream{files_.lock(), std::ios::app}) {
    throw UsageError{fmt::format("cannot keep checkpoints in {}: {}. Name another folder.", folder,
                                 error ? error.message() : system_message())};
  }
  lock_.emplace(files_.lock(), std::chrono::seconds{3});
  if (resume || files_.rounds().empty()) return;
  throw UsageError{
      fmt::format("{} holds the checkpoint of a job that did not finish. Add --resume "
                  "to go on from it, or empty the folder to start again.",
                  folder)};
}

std::vector<std::uint64_t> Checkpoints::rounds() const {
  return ranks_.broadcast(0, files_.rounds());
}

std::optional<Manifest> Checkpoints::read_manifest(std::uint64_t round) const {
  const auto body = read_sealed(files_.manifest(round));
  if (!body) return std::nullopt;
  return Decoder{*body}.read<Manifest>();
}

std::optional<SavedPartition> Checkpoints::partition() const {
  const auto body = newest_ ? read_sealed(files_.partition()) : std::nullopt;
  if (!body) return std::nullopt;
  return Decoder{*body}.read<SavedPartition>();
}

void Checkpoints::refuse_graph(const std::string& difference) const {
  throw UsageError{
      fmt::format("the checkpoint in {} is of another graph: {}. Give the graph as it "
                  "was, or name another --checkpoint.",
                  printable(files_.folder().string()), difference)};
}

void Checkpoints::begin(Terms graph) {
  blank_.graph = std::move(graph);
  if (newest_) {
    if (const auto difference = disagreement(blank_.graph, "here", newest_->graph, "there"))
      refuse_graph(*difference);
  } else if (std::error_code ignored; ranks_.rank == 0) {
    fs::remove(files_.partition(), ignored);  // Of a job that died before its first manifest.
  }
  choose();
}

/// Each rank checks some of the states.
std::string Checkpoints::damaged_file(std::uint64_t round) const {
  const auto manifest = read_manifest(round);
  std::string name = manifest ? "" : files_.manifest(round).filename();
  for (unsigned worker = ranks_.rank; manifest && worker < manifest->workers;
       worker += ranks_.size) {
    const fs::path state = files_.state(*manifest, worker);
    if (!read_sealed(state)) name = state.filename();
  }
  return std::ranges::max(ranks_.gather(name));
}

void Checkpoints::choose() {
  blank_.attempt = ranks_.broadcast(0, fresh_tag());
  chosen_.reset();
  const auto found = rounds();
  for (const std::uint64_t round : found) {
    const std::string damaged = damaged_file(round);
    if (damaged.empty()) {
      chosen_ = read_manifest(round);
      notes.push_back(fmt::format("resumed from the checkpoint after round {}", round));
      break;
    }
    notes.push_back(
        fmt::format("the checkpoint after round {} is damaged in {}, so the job fell back to {}",
                    round, damaged, round == found.back() ? "the beginning" : "the one before"));
  }
  const std::uint64_t start = chosen_ ? chosen_->round : 0;
  if (ranks_.rank == 0) files_.remove([&](std::uint64_t round) { return round > start; });
  ranks_.wait_for_all();
}

void Checkpoints::clear() const {
  if (ranks_.rank != 0) return;
  files_.remove([](std::uint64_t /*round*/) { return true; });
  std::error_code ignored;
  fs::remove(files_.partition(), ignored);
  fs::remove(files_.lock(), ignored);
}

}  // namespace blockgraph
