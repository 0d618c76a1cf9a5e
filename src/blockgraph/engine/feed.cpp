#include "blockgraph/engine/feed.hpp"

#include <chrono>

#include <poll.h>
#include <sys/eventfd.h>

namespace blockgraph {

double clock_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Feed::Feed() : signal_{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)} {
  if (!signal_) throw RunError{"cannot open the queue of queries: " + system_message()};
}

void Feed::set_signal(bool raised) {
  if (std::exchange(raised_, raised) == raised) return;
  eventfd_t count = 1;
  raised ? eventfd_write(signal_.number(), count) : eventfd_read(signal_.number(), &count);
}

void Feed::submit(std::uint64_t ticket, std::span<const char> request, double expires) {
  const std::lock_guard lock{mutex_};
  encode(orders_, Order{ticket, expires, request.size()});
  orders_.append(request);
  set_signal(true);
}

void Feed::close() {
  const std::lock_guard lock{mutex_};
  closed_ = true;
  set_signal(true);
}

bool Feed::take(std::size_t most, Bytes& out) {
  const std::lock_guard lock{mutex_};
  const auto waiting = std::span{orders_}.subspan(taken_);
  const std::size_t length = length_of_orders(waiting, most);
  out.append(waiting.first(length));
  taken_ += length;
  if (2 * taken_ >= orders_.size()) drop_front(orders_, std::exchange(taken_, 0));
  set_signal(closed_ || !orders_.empty());
  return !closed_ || !orders_.empty();
}

std::size_t length_of_orders(std::span<const char> stream, std::size_t most) {
  std::size_t length = 0;
  for (; most > 0 && stream.size() - length >= sizeof(Order); --most) {
    const std::size_t whole = sizeof(Order) + Decoder{stream.subspan(length)}.read<Order>().bytes;
    if (whole > stream.size() - length) break;
    length += whole;
  }
  return length;
}

void drop_front(Bytes& stream, std::size_t count) {
  if (count == 0) return;
  std::copy(stream.begin() + count, stream.end(), stream.begin());
  stream.resize(stream.size() - count);
}

void await_input(const Descriptor& input) {
  pollfd watched{input.number(), POLLIN, 0};
  poll(&watched, 1, 100);
}

}  // namespace blockgraph
