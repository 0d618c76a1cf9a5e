// The processes of a job, as the code that loads and writes sees them.
#pragma once

#include <functional>

#include "blockgraph/support/bytes.hpp"

namespace blockgraph {

/// Every rank must make the same calls in the same order. This class itself is a lone process;
/// `Cluster` joins many.
class Ranks {
 public:
  virtual ~Ranks() = default;

  unsigned rank = 0;
  unsigned size = 1;

  /// Workers are numbered rank by rank: those of a rank start here, and end where the next's start.
  std::vector<unsigned> first_workers{0, 1};

  unsigned workers() const { return first_workers.back(); }

  /// Blocks are dealt to workers in turn.
  unsigned holder_of(std::uint32_t block) const {
    return static_cast<unsigned>(std::ranges::upper_bound(first_workers, block % workers()) -
                                 first_workers.begin() - 1);
  }
  bool holds(std::uint32_t block) const { return holder_of(block) == rank; }

  /// Where the share of rank `of` starts, among `count` things that are split evenly.
  std::uint64_t start_of(unsigned of, std::uint64_t count) const { return count * of / size; }

  /// Sends `batches[i]` to each rank `i`, and replaces it with the batch that `i` sent here.
  virtual void exchange(std::vector<Bytes>& /*batches*/) {}

  /// Every rank's value, by rank.
  template <class T>
  std::vector<T> gather(const T& own) {
    std::vector<Bytes> batches(size);
    for (Bytes& batch : batches) encode(batch, own);
    exchange(batches);
    std::vector<T> all;
    for (Bytes& batch : batches) all.push_back(Decoder{std::exchange(batch, {})}.read<T>());
    return all;
  }

  /// The value of rank `from`.
  template <class T>
  T broadcast(unsigned from, const T& own) {
    std::vector<Bytes> batches(size);
    for (Bytes& batch : batches) {
      if (from == rank) encode(batch, own);
    }
    exchange(batches);
    return Decoder{batches[from]}.read<T>();
  }

  std::uint64_t sum(std::uint64_t own);
  void wait_for_all() { sum(0); }

  /// Calls `write(item, out)` for each of this rank's `count` items, and `read(in)` for each item
  /// of every rank, in no fixed order. Only about a megabyte from each is on its way at a time.
  void share(std::size_t count, const std::function<void(std::size_t, Bytes&)>& write,
             const std::function<void(Decoder&)>& read);

  /// Calls `write(item, batches)` for each of `count` items, to append records to the batch of any
  /// rank. Then calls `read(from, in)` for each record that came, each sender's in order.
  void deal(std::size_t count, const std::function<void(std::size_t, std::vector<Bytes>&)>& write,
            const std::function<void(unsigned, Decoder&)>& read);
};

}  // namespace blockgraph
