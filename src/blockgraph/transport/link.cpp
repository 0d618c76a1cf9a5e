// Each worker binds one PULL socket and connects a PUSH socket to each peer. Order holds on each
// connection, and a peer can be at most one exchange ahead, which bounds what is ever queued.
#include "blockgraph/transport/link.hpp"

#include <cerrno>
#include <chrono>

#include <fmt/core.h>
#include <sched.h>
#include <sys/resource.h>
#include <zmq.hpp>

#include "blockgraph/support/parallel.hpp"
#include "blockgraph/support/stopwatch.hpp"

namespace blockgraph {
namespace {

constexpr std::size_t frame_bytes = std::size_t{1} << 20;
constexpr double meeting_seconds = 60;
constexpr double spin_seconds = 0.005;
constexpr int slice_milliseconds = 50;

struct FrameHeader {
  std::uint32_t round;  ///< Exchanges so far, modulo 2^32.
  std::uint32_t sequence;
  std::uint16_t sender;
  std::uint8_t epoch;  ///< Tells apart the frames of a job's attempts.
  std::uint8_t last;
};

/// A signal interrupts ZeroMQ's calls whatever its handler's flags.
template <class Call>
auto uninterrupted(const Call& call) {
  for (;;) {
    try {
      return call();
    } catch (const zmq::error_t& error) {
      if (error.num() != EINTR) throw;
    }
  }
}

/// Every socket holds a descriptor.
void allow_descriptors(std::size_t count) {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= count) return;
  limit.rlim_cur = std::min<rlim_t>(count, limit.rlim_max);
  setrlimit(RLIMIT_NOFILE, &limit);
}

zmq::socket_t open_socket(zmq::context_t& context, zmq::socket_type type) {
  zmq::socket_t socket{context, type};
  socket.set(zmq::sockopt::linger, 0);
  // High-water marks count frames, and would deadlock "all send, then all receive".
  socket.set(zmq::sockopt::sndhwm, 0);
  socket.set(zmq::sockopt::rcvhwm, 0);
  socket.set(zmq::sockopt::rcvtimeo, slice_milliseconds);
  socket.set(zmq::sockopt::reconnect_ivl, 1);
  socket.set(zmq::sockopt::reconnect_ivl_max, 100);
  socket.set(zmq::sockopt::backlog, 1024);
  return socket;
}

}  // namespace

struct Network::Context {
  zmq::context_t context;
};

Network::Network(std::vector<std::string> endpoints) : endpoints_{std::move(endpoints)} {
  const bool in_process = endpoints_.front().starts_with("inproc://");
  const std::size_t sockets = endpoints_.size() * (in_process ? endpoints_.size() : 3) + 256;
  allow_descriptors(sockets);
  context_ = std::make_unique<Context>(
      Context{zmq::context_t{in_process ? 0 : 1, static_cast<int>(sockets)}});
}

Network::~Network() = default;

struct Link::Sockets {
  Network& network;
  unsigned rank;
  zmq::socket_t inbox;
  std::vector<zmq::socket_t> peers;
  std::vector<std::uint32_t> sent;      ///< Frames to each peer.
  std::vector<std::uint32_t> received;  ///< Frames from each peer.
  std::vector<zmq::message_t> early;    ///< Frames of the next exchange.
  std::uint32_t round = 0;

  void send(unsigned peer, std::span<const char> batch) {
    do {
      const auto part = batch.first(std::min(batch.size(), frame_bytes));
      batch = batch.subspan(part.size());
      const FrameHeader header{round, sent[peer]++, static_cast<std::uint16_t>(rank), 0,
                               batch.empty()};
      zmq::message_t frame{sizeof header + part.size()};
      std::memcpy(frame.data(), &header, sizeof header);
      std::ranges::copy(part, frame.data<char>() + sizeof header);
      uninterrupted([&] { return peers[peer].send(frame, zmq::send_flags::none); });
    } while (!batch.empty());
  }

  /// Polls before it sleeps, if every worker has a core: waking costs more than a short round.
  zmq::message_t receive(double deadline) {
    const bool spins = peers.size() <= available_cores();
    const Stopwatch waited;
    for (zmq::message_t frame;;) {
      const bool polling = spins && waited.seconds() < spin_seconds;
      const auto flags = polling ? zmq::recv_flags::dontwait : zmq::recv_flags::none;
      if (uninterrupted([&] { return inbox.recv(frame, flags); })) return frame;
      if (network.abandoned()) throw Abandoned{};
      if (deadline > 0 && waited.seconds() > deadline) {
        throw RunError{fmt::format("worker {} did not hear from all the others within {} seconds",
                                   rank, deadline)};
      }
      if (polling) sched_yield();
    }
  }

  /// Adds a frame to its batch, or sets it aside. True if it completes a batch.
  bool accept(zmq::message_t frame, std::vector<Bytes>& batches) {
    Decoder in{{frame.data<char>(), frame.size()}};
    const auto header = in.read<FrameHeader>();
    if (header.round == round + 1) {
      early.push_back(std::move(frame));
      return false;
    }
    if (header.round != round || header.epoch != 0 || header.sender >= peers.size() ||
        header.sender == rank || header.sequence != received[header.sender]++) {
      throw RunError{fmt::format("worker {} lost a frame from worker {}", rank, header.sender)};
    }
    batches[header.sender].append(in.take(frame.size() - sizeof header));
    return header.last != 0;
  }

  void exchange(std::vector<Bytes>& batches, double deadline) {
    for (unsigned peer = 0; peer < peers.size(); ++peer) {
      if (peer == rank) continue;
      send(peer, batches[peer]);
      batches[peer].clear();
    }
    std::size_t complete = 1;
    for (auto& frame : std::exchange(early, {}))
      complete += accept(std::move(frame), batches) ? 1 : 0;
    while (complete < peers.size()) complete += accept(receive(deadline), batches) ? 1 : 0;
    ++round;
  }
};

Link::Link(Network& network, unsigned rank) try {
  auto& context = network.context_->context;
  const std::size_t size = network.endpoints_.size();
  sockets_ =
      std::make_unique<Sockets>(Sockets{.network = network,
                                        .rank = rank,
                                        .inbox = open_socket(context, zmq::socket_type::pull),
                                        .peers = std::vector<zmq::socket_t>(size),
                                        .sent = std::vector<std::uint32_t>(size),
                                        .received = std::vector<std::uint32_t>(size)});
  sockets_->inbox.bind(network.endpoints_[rank]);
  for (unsigned peer = 0; peer < size; ++peer) {
    if (peer == rank) continue;
    sockets_->peers[peer] = open_socket(context, zmq::socket_type::push);
    sockets_->peers[peer].connect(network.endpoints_[peer]);
  }
} catch (const zmq::error_t& error) {
  throw RunError{
      fmt::format("worker {} cannot open its sockets: {}. Use fewer workers, or raise "
                  "the limit on open files.",
                  rank, error.what())};
}

Link::~Link() = default;

void Link::meet() {
  std::vector<Bytes> nothing(sockets_->peers.size());
  // After the second exchange every worker knows that every connection is up.
  sockets_->exchange(nothing, meeting_seconds);
  sockets_->exchange(nothing, meeting_seconds);
}

void Link::exchange(std::vector<Bytes>& batches) { sockets_->exchange(batches, 0); }

}  // namespace blockgraph
