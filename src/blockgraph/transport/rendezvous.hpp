// How ranks first find each other: each calls on rank 0, which holds what all of them say and then
// answers each with the whole.
#pragma once

#include "blockgraph/support/leftovers.hpp"
#include "blockgraph/support/stopwatch.hpp"
#include "blockgraph/transport/cluster.hpp"
#include "blockgraph/transport/sockets.hpp"

namespace blockgraph {

class Rendezvous {
 public:
  explicit Rendezvous(const ClusterOptions& options);

  /// What every rank said, by rank. Throws if ranks are missing at the deadline, or do not agree
  /// on the version or on their number.
  std::vector<std::string> gather(const std::function<std::string()>& own);

  /// Rank 0's address as this rank reaches it. It is settled when `own` is called.
  const std::string& first_address() const { return first_address_; }

 private:
  struct Call {
    std::string version;
    unsigned rank = 0;
    unsigned size = 0;
    std::string text;
  };
  struct Answer {
    std::string refusal;
    std::vector<std::string> texts;
  };

  void listen();
  void publish(const SecretKey& key, const std::string& port);
  Answer hear_all(const std::string& own);
  std::string judge(const Call& call, bool is_taken) const;
  bool dial();
  Answer call(const std::function<std::string()>& own);

  const ClusterOptions& options_;
  std::string host_;  ///< Empty if the rendezvous is a file.
  std::string port_;
  std::optional<Sockets> sockets_;
  zmq::socket_t socket_;
  std::optional<Leftover> file_;
  std::string dialled_;
  std::string first_address_;
  Stopwatch waited_;
};

}  // namespace blockgraph
