// Child processes. A child is a fork that runs one function and never executes a program, so it
// sees the graph and the user's code exactly as its parent does, in any host application.
#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>

#include <sys/types.h>

#include "blockgraph/support/descriptor.hpp"
#include "blockgraph/support/leftovers.hpp"

namespace blockgraph {

class Child {
 public:
  /// Runs `body` with the writing end of `pipe()`, with one thread and default signal handling.
  /// The child is killed and reaped with this object, and dies with the thread that made it.
  explicit Child(const std::function<void(const Descriptor&)>& body);

  const Descriptor& pipe() const { return pipe_; }
  pid_t pid() const { return pid_; }

  /// Waits for a child that has closed its pipe. Says how it ended, unless it ended well.
  std::optional<std::string> failure();

  /// Whether a signal holds the child stopped.
  bool is_stopped() const;

 private:
  Descriptor pipe_;
  pid_t pid_ = 0;
  std::atomic<bool> reaped_ = false;
  Leftover process_;
};

/// Zeroed memory that a process shares with the children it makes afterwards.
class SharedMemory {
 public:
  explicit SharedMemory(std::size_t bytes);
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory();

  void* data() const { return data_; }

 private:
  std::size_t bytes_;
  void* data_;
};

}  // namespace blockgraph
