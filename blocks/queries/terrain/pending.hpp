// The points that a search has yet to settle, least key first. A point has dozens of neighbours and
// is improved many times, so its one entry is moved up instead of leaving stale ones behind.
#pragma once

#include "blocks/queries/terrain/mesh.hpp"

namespace blockgraph {

class PendingPoints {
 public:
  struct Entry {
    double key;
    std::size_t place;  ///< Among the labels.
    MeshPoint point;
  };

  bool empty() const { return heap_.empty(); }
  double least_key() const { return heap_[0].key; }
  std::size_t bytes() const {
    return heap_.capacity() * sizeof(Entry) + slots_.capacity() * sizeof(std::uint32_t);
  }

  /// Adds the point, or lowers its key.
  void push(const Entry& entry) {
    if (entry.place >= slots_.size()) slots_.resize(entry.place + 1, outside);
    std::size_t slot = slots_[entry.place];
    if (slot == outside) {
      slot = heap_.size();
      heap_.extend(1);
    }
    raise(entry, slot);
  }

  /// The gap sinks to the bottom, where the last entry nearly always belongs.
  Entry pop() {
    const Entry least = heap_[0];
    const Entry last = heap_.back();
    const std::size_t size = heap_.size() - 1;
    std::size_t gap = 0;
    for (std::size_t first = 1; first < size; first = arity * gap + 1) {
      std::size_t best = first;
      double best_key = heap_[first].key;
      for (std::size_t child = first + 1; child < std::min(first + arity, size); ++child) {
        best += (child - best) * static_cast<std::size_t>(heap_[child].key < best_key);
        best_key = std::min(best_key, heap_[child].key);
      }
      put(heap_[best], std::exchange(gap, best));
    }
    raise(last, gap);
    heap_.resize(size);
    slots_[least.place] = outside;
    return least;
  }

 private:
  static constexpr std::size_t arity = 4;
  static constexpr std::uint32_t outside = UINT32_MAX;

  void put(const Entry& entry, std::size_t slot) {
    heap_[slot] = entry;
    slots_[entry.place] = static_cast<std::uint32_t>(slot);
  }

  void raise(const Entry& entry, std::size_t slot) {
    for (; slot > 0 && entry.key < heap_[(slot - 1) / arity].key; slot = (slot - 1) / arity)
      put(heap_[(slot - 1) / arity], slot);
    put(entry, slot);
  }

  Buffer<Entry> heap_;
  Buffer<std::uint32_t> slots_;  ///< By place.
};

}  // namespace blockgraph
