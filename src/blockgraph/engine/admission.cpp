#include "blockgraph/engine/admission.hpp"

namespace blockgraph {
namespace {

constexpr double searched_vertex_bytes = 16;

}  // namespace

Admission::Admission(const Work& work)
    : work_{work},
      open_{work.feed != nullptr},
      waiting_{open_ ? 0 : work.programs.size()},
      typical_bytes_{open_ ? searched_vertex_bytes * work.graph.graph.vertex_count() : 0} {}

std::optional<Admission::Entrant> Admission::next(std::size_t in_flight) {
  const bool fits = static_cast<double>(in_flight + 1) * typical_bytes_ <= work_.options.memory;
  if (waiting_ == 0 || in_flight >= work_.options.capacity || (in_flight > 0 && !fits)) {
    return std::nullopt;
  }
  --waiting_;
  const std::uint32_t number = admitted_++;
  if (work_.feed == nullptr) return Entrant{number, work_.programs[number].get()};
  Decoder in{std::span{queue_}.subspan(admitted_bytes_)};
  const auto order = in.read<Order>();
  admitted_bytes_ += sizeof order + order.bytes;
  return Entrant{number, work_.programs.front().get(), order, in.take(order.bytes)};
}

bool Admission::listen(const TakeOrders& take, std::size_t in_flight) {
  // The queue is kept as long as the capacity, since any run in flight may end in this round.
  if (open_ && waiting_ < work_.options.capacity) {
    closing_ = !take(work_.options.capacity - waiting_, in_flight == 0, news_);
  }
  return in_flight > 0 || closing_ || !news_.empty();
}

void Admission::write_head(std::vector<Bytes>& batches, std::uint64_t held_bytes) {
  if (work_.feed == nullptr) return;
  for (Bytes& batch : batches) {
    encode(batch, held_bytes);
    encode(batch, closing_);
    encode(batch, static_cast<std::uint64_t>(news_.size()));
    batch.append(news_);
  }
  news_.clear();
}

void Admission::read_heads(std::vector<Decoder>& batches, std::size_t in_flight) {
  if (work_.feed == nullptr) return;
  if (2 * admitted_bytes_ >= queue_.size()) drop_front(queue_, std::exchange(admitted_bytes_, 0));
  std::uint64_t held_bytes = 0;
  for (Decoder& in : batches) {
    held_bytes += in.read<std::uint64_t>();
    if (in.read<std::uint8_t>() != 0) open_ = false;
    const auto news = in.take(in.read<std::uint64_t>());
    queue_.append(news);
    for (Decoder orders{news}; !orders.done(); ++waiting_) orders.take(orders.read<Order>().bytes);
  }
  if (in_flight == 0) return;
  typical_bytes_ =
      std::max(typical_bytes_, static_cast<double>(held_bytes) / static_cast<double>(in_flight));
}

}  // namespace blockgraph
