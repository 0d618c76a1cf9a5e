#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "blockgraph/program/run.hpp"
#include "blockgraph/program/sparse_map.hpp"

namespace blockgraph {

/// The blocks that wait for a step, least key first, and among equals the longest waiting.
class Agenda {
 public:
  struct Due {
    BlockIndex block;
    double key;
  };

  explicit Agenda(std::size_t blocks) : tickets_{static_cast<std::uint32_t>(blocks)} {}

  /// Adds the block, or lowers its key.
  void add(BlockIndex block, double key);

  /// Takes the first block whose key is at most `horizon`.
  std::optional<Due> take(double horizon = infinity);

  void remove(BlockIndex block);
  /// None unless the block waits.
  std::optional<double> key_of(BlockIndex block) const;
  std::size_t size() const { return size_; }

  /// Ignoring `no_key`. Infinite if there is none.
  double least_key();

  std::vector<BlockIndex> blocks() const;
  /// Every block that has waited since the last `clear`, in ascending order.
  std::vector<BlockIndex> known_blocks() const;

  void clear();

 private:
  struct Ticket {
    double key = 0;
    std::uint64_t number = 0;  ///< Zero if the block does not wait.
    BlockIndex block = 0;
  };
  static bool later(const Ticket& a, const Ticket& b);
  void drop_stale(std::vector<Ticket>& heap);

  SparseMap<Ticket> tickets_;    ///< The one valid ticket of each block.
  std::vector<Ticket> unkeyed_;  ///< Two heaps, which may hold tickets that are no longer valid.
  std::vector<Ticket> keyed_;
  std::uint64_t issued_ = 0;
  std::size_t size_ = 0;
};

}  // namespace blockgraph
