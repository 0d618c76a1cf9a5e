// Temporary files and child processes that must not outlive the job, even when a signal ends it.
#pragma once

#include <filesystem>
#include <functional>
#include <list>

namespace blockgraph {

/// Runs its clean-up once: when it is destroyed, or in `clear_leftovers`.
class Leftover {
 public:
  using Cleanup = std::function<void()>;

  /// `create` makes the thing and returns its clean-up; no interruption falls between the two.
  explicit Leftover(const std::function<Cleanup()>& create);
  Leftover(const Leftover&) = delete;
  Leftover& operator=(const Leftover&) = delete;
  ~Leftover();

 private:
  std::list<Cleanup>::iterator entry_;
};

/// Runs every clean-up, for a process that is about to exit. Threads that go on to make or destroy
/// a `Leftover` wait for that exit.
void clear_leftovers();

/// A fresh folder that only this user can enter, removed with all that it holds.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(
      const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  Leftover removal_;
};

}  // namespace blockgraph
