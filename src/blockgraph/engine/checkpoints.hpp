// A job's checkpoints: whose they are, and which one to go on from.
#pragma once

#include "blockgraph/engine/checkpoint_files.hpp"
#include "blockgraph/graph/block_graph.hpp"
#include "blockgraph/io/file_lock.hpp"
#include "blockgraph/support/ranks.hpp"

namespace blockgraph {

struct CheckpointOptions {
  std::filesystem::path folder;
  std::uint64_t every = 0;  ///< Rounds. Zero for every half a minute.
  bool resume = false;
};

/// A run's state fits only the blocks that it ran on, so a graph that is no store is cut this way
/// again, however many workers there are.
struct SavedPartition {
  std::string method;
  std::uint64_t seed = 0;
  Assignment assignment;

  /// What the file holds, in its order.
  auto fields() {
    return std::tie(method, seed, assignment.blocks, assignment.block_of, assignment.block_of_edge);
  }
};

/// Every rank makes the same calls.
class Checkpoints {
 public:
  /// Makes and locks the folder. Throws if it holds checkpoints of another job, or any checkpoint
  /// that is not to be resumed.
  Checkpoints(const CheckpointOptions& options, Terms job, Ranks& ranks);

  std::optional<SavedPartition> partition() const;

  /// Throws if the checkpoints are of another graph. Then it chooses one.
  void begin(Terms graph);

  /// Chooses the newest checkpoint that is whole, or none, for the next launch of the workers.
  void choose();

  [[noreturn]] void refuse_graph(const std::string& difference) const;

  /// Removes all of them, once the job's result is safe.
  void clear() const;

  const CheckpointFiles& files() const { return files_; }
  std::uint64_t every() const { return every_; }
  const std::optional<Manifest>& chosen() const { return chosen_; }
  /// The manifest of a checkpoint that the next launch writes, less its round and run.
  const Manifest& blank() const { return blank_; }

  std::vector<std::string> notes;  ///< What the user should know of how the job went on.

 private:
  void claim_folder(bool resume);
  std::vector<std::uint64_t> rounds() const;
  std::optional<Manifest> read_manifest(std::uint64_t round) const;
  std::string damaged_file(std::uint64_t round) const;

  CheckpointFiles files_;
  std::uint64_t every_;
  Ranks& ranks_;
  std::optional<FileLock> lock_;
  Manifest blank_;
  std::optional<Manifest> newest_;  ///< That was there at the start.
  std::optional<Manifest> chosen_;
};

}  // namespace blockgraph
