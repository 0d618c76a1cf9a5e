// Ranks meet twice. First they say where they are, and rank 0 hands out a key for this attempt
// alone. Then each listens, on the one address that the others need, and says on which ports.
#include "blockgraph/transport/cluster.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "blockgraph/support/parallel.hpp"
#include "blockgraph/transport/addresses.hpp"
#include "blockgraph/transport/rendezvous.hpp"
#include "blockgraph/transport/watchdog.hpp"

namespace blockgraph {
namespace {

struct Whereabouts {
  std::string name;
  std::string identity;
  std::string first_address;  ///< Rank 0's, as this rank reaches it.
  unsigned cores = 0;
  unsigned host_cores = 0;
  unsigned workers = 0;
  SecretKey key{};
};

struct Endpoints {
  std::string heartbeats;
  std::string control;
  std::vector<std::string> workers;
};

template <class Make>
auto gather_values(Rendezvous& rendezvous, const Make& make) {
  const auto texts = rendezvous.gather([&] {
    Bytes bytes;
    encode(bytes, make());
    return std::string{bytes.begin(), bytes.end()};
  });
  std::vector<decltype(make())> all;
  for (const std::string& text : texts) all.push_back(Decoder{text}.read<decltype(make())>());
  return all;
}

/// Loopback, if all ranks share a host.
std::string choose_address(const std::vector<Whereabouts>& all, const Whereabouts& own) {
  if (own.identity != all[0].identity) return address_towards(own.first_address);
  const auto remote = std::ranges::find_if(
      all, [&](const Whereabouts& other) { return other.identity != own.identity; });
  return remote == all.end() ? loopback : remote->first_address;
}

unsigned choose_workers(const std::vector<Whereabouts>& all, const Whereabouts& own) {
  const auto here = std::ranges::count(all, own.identity, &Whereabouts::identity);
  return own.workers != 0 ? own.workers
                          : std::clamp(own.host_cores / static_cast<unsigned>(here), 1U, own.cores);
}

}  // namespace

struct Cluster::Parts {
  std::shared_ptr<Sockets> sockets;
  std::optional<Watchdog> watchdog;
  std::optional<Network> of_workers;
  std::optional<Network> of_ranks;
  std::optional<Link> link;
  std::map<unsigned, Link> worker_links;
};

Cluster::Cluster(const ClusterOptions& options) try : parts_{std::make_unique<Parts>()} {
  rank = options.rank;
  size = options.size;
  Rendezvous rendezvous{options};
  const auto all = gather_values(rendezvous, [&] {
    return Whereabouts{fmt::format("rank {} (process {} on {})", rank, getpid(), host_name()),
                       host_identity(),
                       rendezvous.first_address(),
                       available_cores(),
                       std::thread::hardware_concurrency(),
                       options.workers,
                       rank == 0 ? random_key() : SecretKey{}};
  });
  unsigned on_host = 0;
  first_workers = {0};
  for (const Whereabouts& one : all) {
    first_workers.push_back(first_workers.back() + choose_workers(all, one));
    on_host += one.identity == all[rank].identity ? choose_workers(all, one) : 0;
  }
  if (workers() > UINT16_MAX) throw UsageError{"a job can have at most 65,535 workers in all"};

  const unsigned own_workers = first_workers[rank + 1] - first_workers[rank];
  // An affinity has one bit for each thread.
  const int io_threads = std::min(2 + static_cast<int>(own_workers / 4), 64);
  const auto sockets = parts_->sockets =
      std::make_shared<Sockets>(std::size_t{own_workers + 2} * workers(), io_threads, all[0].key);
  const std::string address =
      options.address.empty() ? choose_address(all, all[rank]) : options.address;
  const auto listening = [&](std::string& endpoint, std::uint64_t affinity) {
    zmq::socket_t socket = sockets->server(zmq::socket_type::pull);
    socket.set(zmq::sockopt::affinity, affinity);
    socket.bind("tcp://" + address + ":*");
    endpoint = socket.get(zmq::sockopt::last_endpoint);
    return socket;
  };
  const auto inproc = [](unsigned worker) { return fmt::format("inproc://worker-{}", worker); };
  auto of_ranks = std::make_unique<Network::Wiring>(Network::Wiring{sockets});
  auto of_workers = std::make_unique<Network::Wiring>(Network::Wiring{sockets});
  Endpoints own;
  zmq::socket_t heartbeats = listening(own.heartbeats, Watchdog::affinity);
  of_ranks->inboxes[rank] = listening(own.control, ~Watchdog::affinity);
  for (unsigned worker = first_workers[rank]; worker < first_workers[rank + 1]; ++worker) {
    of_workers->inboxes[worker] = listening(own.workers.emplace_back(), ~Watchdog::affinity);
    of_workers->inboxes[worker].bind(inproc(worker));
  }

  const auto endpoints = gather_values(rendezvous, [&] { return own; });
  std::vector<Watchdog::Peer> peers;
  for (unsigned other = 0; other < size; ++other) {
    of_ranks->endpoints.push_back(endpoints[other].control);
    for (unsigned worker = first_workers[other]; worker < first_workers[other + 1]; ++worker) {
      of_workers->endpoints.push_back(
          other == rank ? inproc(worker)
                        : endpoints[other].workers.at(worker - first_workers[other]));
    }
    peers.push_back({.name = all[other].name, .refused_beats = -1});
    if (other == rank) continue;
    zmq::socket_t& socket = peers.back().socket = sockets->client(zmq::socket_type::push);
    socket.set(zmq::sockopt::affinity, Watchdog::affinity);
    socket.set(zmq::sockopt::immediate, true);  // A send then fails while there is no connection.
    socket.set(zmq::sockopt::linger, 500);
    socket.connect(endpoints[other].heartbeats);
  }
  of_ranks->member = "rank";
  of_ranks->affinity = of_workers->affinity = ~Watchdog::affinity;
  of_workers->has_core_each = on_host <= all[rank].host_cores && own_workers <= all[rank].cores;
  const auto vitals = std::make_shared<Vitals>();
  parts_->of_workers.emplace(std::move(of_workers), vitals);
  for (unsigned worker = first_workers[rank]; worker < first_workers[rank + 1]; ++worker)
    parts_->worker_links.try_emplace(worker, *parts_->of_workers, worker);
  parts_->link.emplace(parts_->of_ranks.emplace(std::move(of_ranks), vitals), rank);
  parts_->watchdog.emplace(options, std::move(heartbeats), std::move(peers), vitals);
} catch (const zmq::error_t& error) {
  throw RunError{fmt::format(
      "rank {} cannot open its sockets: {}. Check any --address, and the limit on open files.",
      options.rank, error.what())};
}

Cluster::~Cluster() = default;

void Cluster::exchange(std::vector<Bytes>& batches) { parts_->link->exchange(batches); }

Network& Cluster::network() { return *parts_->of_workers; }

Link& Cluster::link(unsigned worker) { return parts_->worker_links.at(worker); }

std::exception_ptr Cluster::fail(const std::exception_ptr& error) {
  return parts_->watchdog->fail(error);
}

void Cluster::leave() { parts_->watchdog->leave(); }

}  // namespace blockgraph
