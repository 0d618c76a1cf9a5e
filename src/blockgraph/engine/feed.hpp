// Queries on their way from any thread of the host to the first worker.
#pragma once

#include <mutex>

#include "blockgraph/program/run.hpp"
#include "blockgraph/support/descriptor.hpp"

namespace blockgraph {

/// Seconds on a clock that all the processes of one machine share.
double clock_seconds();

/// One query, as it waits and as it travels: this, and then `bytes` of request.
struct Order {
  std::uint64_t ticket = 0;   ///< The host's name for it, which its answer carries.
  double expires = infinity;  ///< By `clock_seconds`.
  std::uint64_t bytes = 0;
};

/// A queue with no bound of its own: whoever submits must limit the queries that are unanswered.
class Feed {
 public:
  Feed();

  void submit(std::uint64_t ticket, std::span<const char> request, double expires = infinity);

  /// The workers stop once they have answered all that was submitted.
  void close();

  /// Appends up to `most` orders. False once the feed is closed and nothing is left.
  bool take(std::size_t most, Bytes& out);

  /// Readable whenever `take` has something to tell.
  const Descriptor& signal() const { return signal_; }

 private:
  void set_signal(bool raised);

  std::mutex mutex_;
  Bytes orders_;
  std::size_t taken_ = 0;  ///< Bytes at the front of `orders_`.
  bool closed_ = false;
  bool raised_ = false;
  Descriptor signal_;
};

/// The bytes of up to `most` whole orders at the front of `stream`.
std::size_t length_of_orders(std::span<const char> stream, std::size_t most = SIZE_MAX);

void drop_front(Bytes& stream, std::size_t count);

/// Waits, for a tenth of a second at most, until there is something to read.
void await_input(const Descriptor& input);

}  // namespace blockgraph
