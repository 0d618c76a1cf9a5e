// The files of a checkpoint folder. docs/recovery.md gives the format.
#pragma once

#include <filesystem>
#include <functional>

#include "blockgraph/support/bytes.hpp"
#include "blockgraph/support/terms.hpp"

namespace blockgraph {

inline constexpr std::uint32_t checkpoint_version = 1;

/// Written last: a checkpoint exists once its manifest does.
struct Manifest {
  std::uint64_t round = 0;    ///< How many rounds are over.
  std::uint64_t attempt = 0;  ///< Tells apart the states that different launches wrote.
  unsigned workers = 0;
  Terms job;
  Terms graph;
  std::vector<char> run;  ///< What all workers know of the run: its phase and totals.
};

class CheckpointFiles {
 public:
  explicit CheckpointFiles(std::filesystem::path folder) : folder_{std::move(folder)} {}

  const std::filesystem::path& folder() const { return folder_; }
  std::filesystem::path partition() const { return folder_ / "checkpoint.partition"; }
  std::filesystem::path lock() const { return folder_ / "checkpoint.lock"; }
  std::filesystem::path manifest(std::uint64_t round) const;
  std::filesystem::path state(const Manifest& of, unsigned worker) const;

  /// Those that have a manifest, newest first.
  std::vector<std::uint64_t> rounds() const;

  /// Removes manifests, and then states, of every round that `is_spent`.
  void remove(const std::function<bool(std::uint64_t round)>& is_spent) const;

 private:
  std::filesystem::path folder_;
};

/// Writes the body between a header and a checksum, whole or not at all, and waits for the disk.
void write_sealed(const std::filesystem::path& path, std::span<const char> body);

/// The body, mapped. None if the file is missing or damaged; throws if its format is newer.
std::optional<Array<char>> read_sealed(const std::filesystem::path& path, bool checks = true);

}  // namespace blockgraph
