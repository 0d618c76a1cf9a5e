// Each worker binds one PULL socket and connects a PUSH socket to each peer.
#include "blockgraph/transport/link.hpp"

#include <fmt/core.h>
#include <sched.h>

#include "blockgraph/support/parallel.hpp"
#include "blockgraph/support/stopwatch.hpp"
#include "blockgraph/transport/frames.hpp"
#include "blockgraph/transport/sockets.hpp"

namespace blockgraph {
namespace {

constexpr double meeting_seconds = 60;
constexpr double spin_seconds = 0.005;

/// Counts a thread as waiting, from its first idle slice.
class Waiting {
 public:
  explicit Waiting(Vitals& vitals) : vitals_{vitals} { ++vitals_.waiting; }
  Waiting(const Waiting&) = delete;
  Waiting& operator=(const Waiting&) = delete;
  ~Waiting() {
    ++vitals_.frames;
    --vitals_.waiting;
  }

 private:
  Vitals& vitals_;
};

}  // namespace

Network::Network(std::vector<std::string> endpoints, std::uint8_t epoch) {
  const std::size_t size = endpoints.size();
  const bool in_process = endpoints.front().starts_with("inproc://");
  wiring_ = std::make_unique<Wiring>(Wiring{
      .sockets = std::make_shared<Sockets>(in_process ? size * size : size, in_process ? 0 : 1),
      .endpoints = std::move(endpoints),
      .epoch = epoch,
      .has_core_each = size <= available_cores()});
}

Network::Network(std::unique_ptr<Wiring> wiring, std::shared_ptr<Vitals> vitals)
    : wiring_{std::move(wiring)}, vitals_{std::move(vitals)} {}

Network::~Network() = default;

struct Link::Ends {
  const Network::Wiring& wiring;
  Vitals& vitals;
  unsigned rank;
  zmq::socket_t inbox;
  std::vector<zmq::socket_t> peers;
  std::vector<std::uint32_t> sent;  ///< Frames to each peer.
  Reassembly received;

  void send(unsigned peer, std::span<const char> batch) {
    do {
      const auto part = batch.first(std::min(batch.size(), frame_bytes));
      batch = batch.subspan(part.size());
      const FrameHeader header{received.round() + 1, sent[peer]++, static_cast<std::uint16_t>(rank),
                               wiring.epoch, batch.empty()};
      zmq::message_t frame{sizeof header + part.size()};
      std::memcpy(frame.data(), &header, sizeof header);
      std::ranges::copy(part, frame.data<char>() + sizeof header);
      // It is refused only if the connection has failed for good, which shows as a missing batch.
      uninterrupted([&] { return peers[peer].send(frame, zmq::send_flags::dontwait); });
    } while (!batch.empty());
  }

  /// Polls before it sleeps, if every worker has a core: waking costs more than a short round.
  zmq::message_t receive(double deadline) {
    const Stopwatch waited;
    std::optional<Waiting> waiting;
    for (zmq::message_t frame;;) {
      const bool polling = wiring.has_core_each && waited.seconds() < spin_seconds;
      const auto flags = polling ? zmq::recv_flags::dontwait : zmq::recv_flags::none;
      if (uninterrupted([&] { return inbox.recv(frame, flags); })) return frame;
      if (vitals.abandoned) throw Abandoned{};
      if (vitals.stalled || (deadline > 0 && waited.seconds() > deadline)) {
        throw RunError{fmt::format(
            "{0} {1} waited {2:.0f} seconds for {0} {3} at {4}, so the job was ended. Check the "
            "network between them.",
            wiring.member, rank, waited.seconds(), received.awaited(),
            wiring.endpoints[received.awaited()])};
      }
      if (polling) sched_yield();
      if (!polling && !waiting) waiting.emplace(vitals);
    }
  }

  void exchange(std::vector<Bytes>& batches, double deadline) {
    for (unsigned peer = 0; peer < peers.size(); ++peer) {
      if (peer != rank) send(peer, batches[peer]);
    }
    received.begin(batches);
    while (!received.is_complete()) received.accept(bytes_of(receive(deadline)), batches);
  }
};

Link::Link(Network& network, unsigned rank) try {
  Network::Wiring& wiring = *network.wiring_;
  const std::size_t size = wiring.endpoints.size();
  ends_ = std::make_unique<Ends>(Ends{.wiring = wiring,
                                      .vitals = network.vitals(),
                                      .rank = rank,
                                      .inbox = std::move(wiring.inboxes[rank]),
                                      .peers = std::vector<zmq::socket_t>(size),
                                      .sent = std::vector<std::uint32_t>(size),
                                      .received = {rank, size, wiring.epoch}});
  if (!ends_->inbox) {
    ends_->inbox = wiring.sockets->server(zmq::socket_type::pull);
    ends_->inbox.bind(wiring.endpoints[rank]);
  }
  for (unsigned peer = 0; peer < size; ++peer) {
    if (peer == rank) continue;
    ends_->peers[peer] = wiring.sockets->client(zmq::socket_type::push);
    ends_->peers[peer].set(zmq::sockopt::affinity, wiring.affinity);
    ends_->peers[peer].connect(wiring.endpoints[peer]);
  }
} catch (const zmq::error_t& error) {
  throw RunError{
      fmt::format("worker {} cannot open its sockets: {}. Use fewer workers, or raise "
                  "the limit on open files.",
                  rank, error.what())};
}

Link::~Link() = default;

void Link::meet() {
  std::vector<Bytes> nothing(ends_->peers.size());
  // After the second exchange every worker knows that every connection is up.
  ends_->exchange(nothing, meeting_seconds);
  ends_->exchange(nothing, meeting_seconds);
}

void Link::exchange(std::vector<Bytes>& batches) { ends_->exchange(batches, 0); }

}  // namespace blockgraph
