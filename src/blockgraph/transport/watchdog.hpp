// Every rank tells every other, ten times a second, that it lives. It does so from a thread that
// never computes and over connections that carry no data, so that neither a long step nor a large
// batch looks like silence.
#pragma once

#include <mutex>

#include "blockgraph/transport/cluster.hpp"
#include "blockgraph/transport/sockets.hpp"

namespace blockgraph {

class Watchdog {
 public:
  /// Heartbeats use the first I/O thread, and data the others.
  static constexpr std::uint64_t affinity = 1;

  struct Peer {
    std::string name;
    zmq::socket_t socket;  ///< None for this rank.
    int silent_beats = 0;
    int refused_beats = 0;  ///< Since its connection closed. Negative until it has opened.
    bool is_done = false;
    bool is_told = false;
  };

  Watchdog(const ClusterOptions& options, zmq::socket_t inbox, std::vector<Peer> peers,
           std::shared_ptr<Vitals> vitals);

  /// Ends the job on every rank. Returns the first failure, wherever it arose.
  std::exception_ptr fail(const std::exception_ptr& error);

  /// Says that this rank needs nothing more, and waits until all have, or are lost.
  void leave();

 private:
  enum class Word : std::uint8_t { busy, waiting, done, usage, input, verification, failure };
  struct Beat {
    unsigned rank = 0;
    Word word = Word::busy;
    std::string message;
  };

  void watch(const std::stop_token& stop);
  void hear(const Beat& beat);
  void look_round();
  void tell(const Beat& beat);
  void record(const std::exception_ptr& error);
  bool all_told() const;

  ClusterOptions options_;
  zmq::socket_t inbox_;
  std::vector<Peer> peers_;
  std::shared_ptr<Vitals> vitals_;
  std::uint64_t frames_seen_ = 0;
  int idle_beats_ = 0;

  std::mutex mutex_;  ///< Of all the rest, and of the peers.
  std::exception_ptr failure_;
  std::optional<Beat> last_word_;
  bool is_noticed_ = false;
  std::jthread thread_;
};

}  // namespace blockgraph
