#pragma once

#include <chrono>
#include <filesystem>

#include "blockgraph/support/descriptor.hpp"

namespace blockgraph {

/// Lets one writer at a time replace a file. Readers need none, since files are replaced whole.
/// It goes with its owner, or with a process that dies. A file that is not there needs no lock.
class FileLock {
 public:
  /// Throws a `RunError` if another writer keeps the lock for longer than `patience`.
  explicit FileLock(std::filesystem::path path,
                    std::chrono::seconds patience = std::chrono::seconds{120});

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  Descriptor file_;
};

}  // namespace blockgraph
