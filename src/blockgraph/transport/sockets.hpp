// ZeroMQ as this layer uses it. No other layer includes this file.
#pragma once

#include <cerrno>
#include <map>
#include <optional>
#include <thread>

#include <zmq.hpp>

#include "blockgraph/transport/keys.hpp"
#include "blockgraph/transport/link.hpp"

namespace blockgraph {

/// The longest that any call blocks.
inline constexpr int slice_milliseconds = 50;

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

inline std::span<const char> bytes_of(const zmq::message_t& frame) {
  return {frame.data<char>(), frame.size()};
}

/// False if the frame could not be queued at once.
bool send_now(zmq::socket_t& socket, std::span<const char> frame, bool more = false);

/// Waits for one slice at most.
std::optional<zmq::message_t> receive_soon(zmq::socket_t& socket);

/// A context, and the only way to make its sockets. With a key, every TCP connection is encrypted
/// with CURVE, and only holders of that same key are let in.
class Sockets {
 public:
  Sockets(std::size_t most_sockets, int io_threads, std::optional<SecretKey> key = {});

  zmq::socket_t server(zmq::socket_type type);
  zmq::socket_t client(zmq::socket_type type);

 private:
  zmq::socket_t open(zmq::socket_type type);
  void keep_gate(zmq::socket_t& gate, const std::stop_token& stop) const;

  zmq::context_t context_;
  std::string secret_;  ///< Both in Z85, and empty without a key.
  std::string public_;
  std::jthread gatekeeper_;
};

struct Network::Wiring {
  std::shared_ptr<Sockets> sockets;
  std::vector<std::string> endpoints;
  std::map<unsigned, zmq::socket_t> inboxes;  ///< Those that had to be bound before all were known.
  std::uint8_t epoch = 0;
  bool has_core_each = false;
  std::uint64_t affinity = 0;     ///< The I/O threads to use, as a mask. Zero for any.
  const char* member = "worker";  ///< What messages call those who exchange.
};

}  // namespace blockgraph
