#include "blockgraph/transport/frames.hpp"

#include <fmt/core.h>

namespace blockgraph {

Reassembly::Reassembly(unsigned own, std::size_t workers, std::uint8_t epoch)
    : peers_(workers), own_{own}, epoch_{epoch} {}

void Reassembly::begin(std::vector<Bytes>& batches) {
  ++round_;
  ++peers_[own_].batches;
  for (unsigned sender = 0; sender < peers_.size(); ++sender) {
    if (sender == own_) continue;
    Peer& peer = peers_[sender];
    batches[sender].clear();
    if (!peer.early.empty()) batches[sender] = std::exchange(peer.early, {});
    missing_ += peer.batches == round_ ? 1 : 0;
  }
}

void Reassembly::accept(std::span<const char> frame, std::vector<Bytes>& batches) {
  const auto header = Decoder{frame}.read<FrameHeader>();
  if (header.epoch != epoch_) return;
  if (header.sender >= peers_.size() || header.sender == own_ || header.round - round_ > 1 ||
      header.round != peers_[header.sender].batches ||
      header.sequence != peers_[header.sender].frames++) {
    throw RunError{fmt::format("worker {} lost a frame from worker {}", own_, header.sender)};
  }
  Peer& peer = peers_[header.sender];
  (header.round == round_ ? batches[header.sender] : peer.early)
      .append(frame.subspan(sizeof header));
  if (header.last == 0) return;
  ++peer.batches;
  missing_ -= header.round == round_ ? 1 : 0;
}

unsigned Reassembly::awaited() const {
  return static_cast<unsigned>(std::ranges::find(peers_, round_, &Peer::batches) - peers_.begin());
}

}  // namespace blockgraph
