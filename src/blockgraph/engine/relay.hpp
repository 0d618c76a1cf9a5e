// Carries a feed's orders from the supervisor to the first worker process, through a socket.
#pragma once

#include <poll.h>

#include "blockgraph/engine/feed.hpp"

namespace blockgraph {

/// It is made before the fork, and each side then uses its own copy.
class Relay {
 public:
  /// Without a feed it awaits nothing.
  explicit Relay(Feed* feed);

  /// For the supervisor, which must never block: what to poll for, and what to do then.
  pollfd awaited() const;
  void pass_on();

  /// For the worker, as `TakeOrders`. It takes all that has arrived, which the socket bounds.
  bool take(std::size_t most, bool idle, Bytes& out);

 private:
  Feed* feed_;
  Descriptor sending_;
  Descriptor receiving_;
  Bytes held_;  ///< What is not yet sent, or not yet a whole order.
  bool open_;
};

}  // namespace blockgraph
