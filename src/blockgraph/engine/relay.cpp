#include "blockgraph/engine/relay.hpp"

#include <array>

#include <sys/socket.h>

namespace blockgraph {
namespace {

constexpr std::size_t orders_at_once = 1024;
constexpr std::size_t bytes_at_once = 1 << 16;

}  // namespace

Relay::Relay(Feed* feed) : feed_{feed}, open_{feed != nullptr} {
  if (feed == nullptr) return;
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends.data()) != 0) {
    throw RunError{"cannot open a socket to the workers: " + system_message()};
  }
  sending_ = Descriptor{ends[0]};
  receiving_ = Descriptor{ends[1]};
}

pollfd Relay::awaited() const {
  if (!held_.empty()) return {sending_.number(), POLLOUT, 0};
  return {open_ ? feed_->signal().number() : -1, POLLIN, 0};
}

void Relay::pass_on() {
  if (held_.empty()) open_ = feed_->take(orders_at_once, held_);
  const ssize_t sent = send(sending_.number(), held_.data(), held_.size(), MSG_NOSIGNAL);
  if (sent > 0) drop_front(held_, static_cast<std::size_t>(sent));
  // Closing would not do, since every worker has inherited this end.
  if (!open_ && held_.empty()) shutdown(sending_.number(), SHUT_WR);
}

bool Relay::take(std::size_t /*most*/, bool idle, Bytes& out) {
  if (idle) await_input(receiving_);
  const std::size_t before = held_.size();
  const auto count = receiving_.read_some({held_.extend(bytes_at_once), bytes_at_once});
  held_.resize(before + static_cast<std::size_t>(std::max<std::ptrdiff_t>(count, 0)));
  const std::size_t length = length_of_orders(held_);
  out.append(std::span{held_}.first(length));
  drop_front(held_, length);
  return count != 0;
}

}  // namespace blockgraph
