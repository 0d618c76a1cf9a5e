#include "blockgraph/query/service/door.hpp"

#include <deque>
#include <list>
#include <thread>

#include <arpa/inet.h>
#include <fmt/core.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>

#include "blockgraph/engine/feed.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

constexpr int tick_milliseconds = 200;

void switch_on(const Descriptor& socket, int level, int option) {
  const int on = 1;
  setsockopt(socket.number(), level, option, &on, sizeof on);
}

std::string url_of(const std::string& host, const std::string& port) {
  return fmt::format(
      "http://{}:{}",
      host.find(':') == std::string::npos ? printable(host) : "[" + printable(host) + "]", port);
}

void allow_many_descriptors() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

/// Tells clients that there is no room, without waiting for any of them.
class Doorstep {
 public:
  void turn_away(Descriptor socket) {
    static const std::string body =
        refusal(503, "overloaded",
                "too many clients are connected. Try again, or raise --connections")
            .body;
    static const std::string response = fmt::format(
        "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nRetry-After: 1\r\n"
        "Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{}",
        body.size(), body);
    send(socket.number(), response.data(), response.size(), MSG_NOSIGNAL);
    shutdown(socket.number(), SHUT_WR);
    leaving_.emplace_back(std::move(socket), clock_seconds() + 1);
  }

  /// Sockets stay open for a moment: closing one at once could reset it before the client has read.
  void sweep() {
    while (!leaving_.empty() &&
           (leaving_.size() > most_leaving || leaving_.front().second < clock_seconds()))
      leaving_.pop_front();
  }

 private:
  static constexpr std::size_t most_leaving = 512;
  std::deque<std::pair<Descriptor, double>> leaving_;
};

struct Visitor {
  Descriptor socket;
  std::atomic<bool> has_left = false;
  std::jthread thread;
};

}  // namespace

bool is_loopback_address(const std::string& text) {
  in_addr four{};
  in6_addr six{};
  if (inet_pton(AF_INET, text.c_str(), &four) == 1)
    return ntohl(four.s_addr) >> 24 == IN_LOOPBACKNET;
  return inet_pton(AF_INET6, text.c_str(), &six) == 1 && IN6_IS_ADDR_LOOPBACK(&six);
}

Door::Door(const std::string& host, std::uint16_t port)
    : url_{url_of(host, std::to_string(port))}, closing_{eventfd(0, EFD_CLOEXEC)} {
  const addrinfo wanted{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &wanted, &found);
      error != 0) {
    throw UsageError{
        fmt::format("cannot listen on {}: {}. Give an address of this machine as --host.",
                    quote(host), gai_strerror(error))};
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner{found, freeaddrinfo};
  socket_ = Descriptor{socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)};
  switch_on(socket_, SOL_SOCKET, SO_REUSEADDR);
  if (!closing_ || bind(socket_.number(), found->ai_addr, found->ai_addrlen) != 0) refuse_address();

  std::array<char, NI_MAXHOST> address{};
  std::array<char, NI_MAXSERV> chosen_port{};
  getsockname(socket_.number(), found->ai_addr, &found->ai_addrlen);
  getnameinfo(found->ai_addr, found->ai_addrlen, address.data(), address.size(), chosen_port.data(),
              chosen_port.size(), NI_NUMERICHOST | NI_NUMERICSERV);
  is_loopback_ = is_loopback_address(address.data());
  url_ = url_of(address.data(), chosen_port.data());
}

void Door::refuse_address() const {
  throw RunError{fmt::format("cannot listen on {}: {}. Choose another --port or --host.", url_,
                             system_message())};
}

void Door::open() {
  allow_many_descriptors();
  if (listen(socket_.number(), SOMAXCONN) != 0) refuse_address();
}

void Door::close() { eventfd_write(closing_.number(), 1); }

void Door::admit(std::size_t most_clients, const HttpHandlers& handlers) {
  std::list<Visitor> visitors;
  Doorstep doorstep;
  const auto attend = [&](Visitor* visitor) {
    try {
      converse(visitor->socket, closing_, handlers);
    } catch (const std::exception&) {
      handlers.count(500);  // Memory ran out. This client is dropped, and the others go on.
    }
    shutdown(visitor->socket.number(), SHUT_RDWR);
    visitor->has_left = true;
    --clients_;
  };
  const auto has_room_for = [&](Descriptor& socket) {
    if (visitors.size() >= most_clients) return false;
    switch_on(socket, IPPROTO_TCP, TCP_NODELAY);
    Visitor& visitor = visitors.emplace_back();
    visitor.socket = std::move(socket);
    ++clients_;
    try {
      visitor.thread = std::jthread{attend, &visitor};
      return true;
    } catch (const std::system_error&) {
      --clients_;
      socket = std::move(visitor.socket);
      visitors.pop_back();
      return false;
    }
  };

  std::array<pollfd, 2> watched{{{socket_.number(), POLLIN, 0}, {closing_.number(), POLLIN, 0}}};
  // After closing, it still takes in those who had already connected.
  for (int last_turns = SOMAXCONN; last_turns > 0; last_turns -= watched[1].revents != 0 ? 1 : 0) {
    poll(watched.data(), watched.size(), tick_milliseconds);
    doorstep.sweep();
    visitors.remove_if([](const Visitor& visitor) { return visitor.has_left.load(); });
    Descriptor socket{accept4(socket_.number(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK)};
    if (!socket && watched[1].revents != 0) break;
    if (!socket && errno != EAGAIN) poll(nullptr, 0, 10);  // Descriptors have run out.
    if (!socket || has_room_for(socket)) continue;
    handlers.count(503);
    doorstep.turn_away(std::move(socket));
  }
  // Closing would not do, since worker processes have inherited the socket.
  shutdown(socket_.number(), SHUT_RDWR);
  visitors.clear();
}

}  // namespace blockgraph
