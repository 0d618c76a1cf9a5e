// A batch travels as frames of up to 1 MiB. Order holds on each connection, and a peer can be at
// most one exchange ahead, which bounds what is ever queued.
#pragma once

#include <vector>

#include "blockgraph/support/bytes.hpp"

namespace blockgraph {

inline constexpr std::size_t frame_bytes = std::size_t{1} << 20;

struct FrameHeader {
  std::uint32_t round;  ///< Exchanges so far, modulo 2^32.
  std::uint32_t sequence;
  std::uint16_t sender;
  std::uint8_t epoch;  ///< Tells apart the frames of a job's attempts.
  std::uint8_t last;
};

/// Puts one worker's frames back together as batches. A frame that is short, lost, repeated or out
/// of turn throws.
class Reassembly {
 public:
  Reassembly(unsigned own, std::size_t workers, std::uint8_t epoch);

  std::uint32_t round() const { return round_; }

  /// Starts an exchange. Each peer's batch becomes whatever has come from it early.
  void begin(std::vector<Bytes>& batches);
  void accept(std::span<const char> frame, std::vector<Bytes>& batches);
  bool is_complete() const { return missing_ == 0; }
  /// A worker whose batch is not yet whole.
  unsigned awaited() const;

 private:
  struct Peer {
    std::uint32_t frames = 0;
    std::uint32_t batches = 0;  ///< That have come whole.
    Bytes early;
  };

  std::vector<Peer> peers_;
  unsigned own_;
  std::uint8_t epoch_;
  std::uint32_t round_ = UINT32_MAX;
  std::size_t missing_ = 0;
};

}  // namespace blockgraph
