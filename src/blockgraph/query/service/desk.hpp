// Where the clients' threads hand queries to the engine, and wait for the replies.
#pragma once

#include <condition_variable>
#include <unordered_map>

#include "blockgraph/query/oracle.hpp"

namespace blockgraph {

/// One query of a request. It has either words or, already, a verdict.
struct Asked {
  std::vector<std::string> words;
  std::optional<Verdict> verdict;
};

class Desk {
 public:
  explicit Desk(const Oracle& oracle) : oracle_{oracle} {}

  /// Gives every query a verdict, within the job's timeout and a second more. If they would not all
  /// fit in the queue, none is run.
  void ask(std::span<Asked> queries);

  Feed& feed() { return feed_; }
  void take_replies(std::span<const Reply> replies);
  /// For when the engine has failed: ends all waiting, now and later.
  void abandon();

  std::size_t unanswered() const;
  /// Whether the engine has let a timeout pass, and said nothing since.
  bool is_stalled() const;

 private:
  struct Slot {
    Asked* asked;
    Bytes request;
    std::optional<Ending> ending;
    Bytes reply;
  };
  struct Call {
    std::vector<Slot> slots;
    std::size_t waiting = 0;
    std::condition_variable answered;
  };

  /// Returns what is to be said of the slots that got no reply.
  Verdict run(Call& call);

  const Oracle& oracle_;
  Feed feed_;
  mutable std::mutex mutex_;
  std::unordered_map<std::uint32_t, Call*> calls_;  ///< A ticket is a call's number and a slot's.
  std::uint32_t next_call_ = 0;
  std::size_t unanswered_ = 0;
  bool is_stalled_ = false;
  bool is_abandoned_ = false;
};

}  // namespace blockgraph
