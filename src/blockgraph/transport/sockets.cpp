#include "blockgraph/transport/sockets.hpp"

#include <sys/resource.h>
#include <zmq_addon.hpp>

#include "blockgraph/transport/frames.hpp"

namespace blockgraph {
namespace {

/// Every socket holds a descriptor, and so does every connection.
int allow_sockets(std::size_t count) {
  const rlim_t wanted = 3 * count + 256;
  if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < wanted) {
    limit.rlim_cur = std::min(wanted, limit.rlim_max);
    setrlimit(RLIMIT_NOFILE, &limit);
  }
  return static_cast<int>(count + 256);
}

std::string in_z85(const void* key) {
  std::array<char, 41> text{};
  return zmq_z85_encode(text.data(), static_cast<const std::uint8_t*>(key), sizeof(SecretKey));
}

}  // namespace

bool send_now(zmq::socket_t& socket, std::span<const char> frame, bool more) {
  const auto flags =
      zmq::send_flags::dontwait | (more ? zmq::send_flags::sndmore : zmq::send_flags::none);
  return uninterrupted([&] { return socket.send(zmq::buffer(frame.data(), frame.size()), flags); })
      .has_value();
}

std::optional<zmq::message_t> receive_soon(zmq::socket_t& socket) {
  zmq::message_t frame;
  if (!uninterrupted([&] { return socket.recv(frame); })) return std::nullopt;
  return frame;
}

Sockets::Sockets(std::size_t most_sockets, int io_threads, std::optional<SecretKey> key)
    : context_{io_threads, allow_sockets(most_sockets)} {
  if (!key) return;
  secret_ = in_z85(key->data());
  std::array<char, 41> derived{};
  if (zmq_curve_public(derived.data(), secret_.c_str()) != 0)
    throw RunError{"this ZeroMQ was built without CURVE, which the tcp transport needs"};
  public_ = derived.data();
  // Without a handler at this address, CURVE lets in any client that knows the server's public key.
  zmq::socket_t gate = open(zmq::socket_type::rep);
  gate.bind("inproc://zeromq.zap.01");
  gatekeeper_ = std::jthread{[this, gate = std::move(gate)](const std::stop_token& stop) mutable {
    keep_gate(gate, stop);
  }};
}

// A ZAP request is: version, number, domain, address, identity, mechanism, and the client's key.
void Sockets::keep_gate(zmq::socket_t& gate, const std::stop_token& stop) const {
  for (std::vector<zmq::message_t> request; !stop.stop_requested(); request.clear()) {
    if (!uninterrupted([&] { return zmq::recv_multipart(gate, std::back_inserter(request)); }))
      continue;
    const bool allowed = request.size() == 7 && request[5].to_string_view() == "CURVE" &&
                         request[6].size() == sizeof(SecretKey) &&
                         in_z85(request[6].data()) == public_;
    const std::array<std::string_view, 6> reply{
        "1.0", request.at(1).to_string_view(), allowed ? "200" : "400", "", "", ""};
    for (std::size_t i = 0; i < reply.size(); ++i) send_now(gate, reply[i], i + 1 < reply.size());
  }
}

zmq::socket_t Sockets::open(zmq::socket_type type) {
  zmq::socket_t socket{context_, type};
  socket.set(zmq::sockopt::linger, 0);
  // High-water marks count frames, and would deadlock "all send, then all receive".
  socket.set(zmq::sockopt::sndhwm, 0);
  socket.set(zmq::sockopt::rcvhwm, 0);
  socket.set(zmq::sockopt::rcvtimeo, slice_milliseconds);
  socket.set(zmq::sockopt::reconnect_ivl, secret_.empty() ? 1 : 20);
  socket.set(zmq::sockopt::reconnect_ivl_max, 100);
  socket.set(zmq::sockopt::backlog, 1024);
  // This is all that a stranger can make a worker allocate.
  socket.set(zmq::sockopt::maxmsgsize, static_cast<std::int64_t>(2 * frame_bytes));
  return socket;
}

zmq::socket_t Sockets::server(zmq::socket_type type) {
  zmq::socket_t socket = open(type);
  if (secret_.empty()) return socket;
  socket.set(zmq::sockopt::curve_server, true);
  socket.set(zmq::sockopt::curve_secretkey, secret_);
  socket.set(zmq::sockopt::zap_domain, "blockgraph");
  return socket;
}

zmq::socket_t Sockets::client(zmq::socket_type type) {
  zmq::socket_t socket = open(type);
  if (secret_.empty()) return socket;
  socket.set(zmq::sockopt::curve_serverkey, public_);
  socket.set(zmq::sockopt::curve_publickey, public_);
  socket.set(zmq::sockopt::curve_secretkey, secret_);
  return socket;
}

}  // namespace blockgraph
