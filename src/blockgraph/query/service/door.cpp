#include "blockgraph/query/service/door.hpp"

#include <deque>
#include <list>
#include <thread>
#include <vector>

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

/// How many requests for /health may be in hand beyond the limit on clients.
constexpr std::size_t most_probes = 64;

void switch_on(const Descriptor& socket, int level, int option) {
  const int on = 1;
  setsockopt(socket.number(), level, option, &on, sizeof on);
}

std::string url_of(const std::string& host, const std::string& port) {
  return fmt::format("http://{}:{}",
                     !host.contains(':') ? printable(host) : "[" + printable(host) + "]", port);
}

void allow_many_descriptors() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

/// Looks at the start of a request that has arrived, and leaves it unread.
bool asks_for_health(const Descriptor& socket) {
  std::array<char, 16> bytes{};
  const ssize_t count = recv(socket.number(), bytes.data(), bytes.size(), MSG_PEEK);
  const std::string_view start{bytes.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
  return std::ranges::any_of(
      std::array{"GET /health ", "GET /health?", "HEAD /health ", "HEAD /health?"},
      [&](const char* request) { return start.starts_with(request); });
}

/// Holds the clients for whom there is no room, without waiting for any of them.
class Doorstep {
 public:
  void hold(Descriptor socket) { waiting_.emplace_back(std::move(socket), clock_seconds() + 1); }

  void add_waiting_to(std::vector<pollfd>& watched) const {
    for (const auto& client : waiting_) watched.push_back({client.first.number(), POLLIN, 0});
  }

  /// Those who have spoken, or have been silent too long. `polled` is what `add_waiting_to` added.
  std::vector<Descriptor> take_due(std::span<const pollfd> polled) {
    std::vector<Descriptor> due;
    auto clients = std::exchange(waiting_, {});
    for (std::size_t i = 0; i < clients.size(); ++i) {
      if (polled[i].revents != 0 || clients[i].second < clock_seconds() ||
          clients.size() - i > most_waiting) {
        due.push_back(std::move(clients[i].first));
      } else {
        waiting_.push_back(std::move(clients[i]));
      }
    }
    return due;
  }

  void turn_all_away(const HttpHandlers& handlers) {
    for (auto& client : std::exchange(waiting_, {})) turn_away(std::move(client.first), handlers);
  }

  void turn_away(Descriptor socket, const HttpHandlers& handlers) {
    static const std::string body =
        refusal(503, "overloaded",
                "too many clients are connected. Try again, or raise --connections")
            .body;
    static const std::string response = fmt::format(
        "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nRetry-After: 1\r\n"
        "Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{}",
        body.size(), body);
    handlers.count(503);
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
  static constexpr std::size_t most_waiting = 256;
  static constexpr std::size_t most_leaving = 512;
  std::vector<std::pair<Descriptor, double>> waiting_;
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
  // A conversation that is told to stop from the start ends after one request.
  const Descriptor stopped{eventfd(1, EFD_CLOEXEC)};
  std::list<Visitor> visitors;
  std::list<Visitor> probes;
  Doorstep doorstep;
  const auto attend = [&](Visitor* visitor, const Descriptor* stop) {
    try {
      converse(visitor->socket, *stop, handlers);
    } catch (const std::exception&) {
      handlers.count(500);  // Memory ran out. This client is dropped, and the others go on.
    }
    shutdown(visitor->socket.number(), SHUT_RDWR);
    visitor->has_left = true;
    --clients_;
  };
  const auto let_in = [&](Descriptor& socket, std::list<Visitor>& room, std::size_t most,
                          const Descriptor& stop) {
    if (room.size() >= most) return false;
    switch_on(socket, IPPROTO_TCP, TCP_NODELAY);
    Visitor& visitor = room.emplace_back();
    visitor.socket = std::move(socket);
    ++clients_;
    try {
      visitor.thread = std::jthread{attend, &visitor, &stop};
      return true;
    } catch (const std::system_error&) {
      --clients_;
      socket = std::move(visitor.socket);
      room.pop_back();
      return false;
    }
  };

  std::vector<pollfd> watched{{socket_.number(), POLLIN, 0}, {closing_.number(), POLLIN, 0}};
  // After closing, it still takes in those who had already connected.
  for (int last_turns = SOMAXCONN; last_turns > 0; last_turns -= watched[1].revents != 0 ? 1 : 0) {
    watched.resize(2);
    doorstep.add_waiting_to(watched);
    poll(watched.data(), watched.size(), tick_milliseconds);
    doorstep.sweep();
    for (auto* room : {&visitors, &probes})
      room->remove_if([](const Visitor& visitor) { return visitor.has_left.load(); });
    for (Descriptor& client : doorstep.take_due(std::span{watched}.subspan(2))) {
      if (!asks_for_health(client) || !let_in(client, probes, most_probes, stopped))
        doorstep.turn_away(std::move(client), handlers);
    }
    Descriptor socket{accept4(socket_.number(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK)};
    if (!socket && watched[1].revents != 0) break;
    if (!socket && errno != EAGAIN) poll(nullptr, 0, 10);  // Descriptors have run out.
    if (socket && !let_in(socket, visitors, most_clients, closing_))
      doorstep.hold(std::move(socket));
  }
  doorstep.turn_all_away(handlers);
  // Closing would not do, since worker processes have inherited the socket.
  shutdown(socket_.number(), SHUT_RDWR);
  visitors.clear();
  probes.clear();
}

}  // namespace blockgraph
