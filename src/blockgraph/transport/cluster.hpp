// The ranks of a job, joined over TCP. Every connection is encrypted, and needs the job's key.
#pragma once

#include <exception>
#include <filesystem>
#include <memory>

#include "blockgraph/support/ranks.hpp"
#include "blockgraph/transport/link.hpp"

namespace blockgraph {

inline constexpr unsigned most_ranks = 4096;

struct ClusterOptions {
  unsigned rank = 0;
  unsigned size = 0;
  std::string rendezvous;     ///< A file on shared storage, or HOST:PORT.
  std::filesystem::path key;  ///< For HOST:PORT.
  std::string address;        ///< At which others reach this rank. Empty to have it found.
  unsigned workers = 0;       ///< Of this rank. Zero for its share of its host's cores.
  double meeting_seconds = 60;
  double failure_seconds = 10;

  /// Called from another thread if this rank is still busy two seconds after the job has failed.
  void (*on_slow_failure)(const std::exception_ptr&) = nullptr;
};

bool is_host_and_port(const std::string& rendezvous);

/// Once any rank has failed or is lost, every wait on the cluster throws `Abandoned`.
class Cluster final : public Ranks {
 public:
  /// Waits until all ranks have met.
  explicit Cluster(const ClusterOptions& options);
  ~Cluster() override;

  void exchange(std::vector<Bytes>& batches) override;

  /// Of this rank's workers.
  Network& network();
  Link& link(unsigned worker);

  /// Tells the other ranks. Returns the job's first failure, which may be another rank's.
  std::exception_ptr fail(const std::exception_ptr& error);

  /// The last call of a job that succeeded.
  void leave();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace blockgraph
