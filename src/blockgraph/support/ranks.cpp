#include "blockgraph/support/ranks.hpp"

#include <numeric>

namespace blockgraph {
namespace {

constexpr std::size_t wave_bytes = std::size_t{1} << 19;

}  // namespace

std::uint64_t Ranks::sum(std::uint64_t own) {
  const auto all = gather(own);
  return std::accumulate(all.begin(), all.end(), std::uint64_t{0});
}

void Ranks::share(std::size_t count, const std::function<void(std::size_t, Bytes&)>& write,
                  const std::function<void(Decoder&)>& read) {
  deal(
      count,
      [&](std::size_t item, std::vector<Bytes>& batches) {
        const std::size_t start = batches[0].size();
        write(item, batches[0]);
        for (unsigned to = 1; to < size; ++to)
          batches[to].append(std::span{batches[0]}.subspan(start));
      },
      [&](unsigned /*from*/, Decoder& in) { read(in); });
}

// A batch starts with whether its sender has more to come.
void Ranks::deal(std::size_t count,
                 const std::function<void(std::size_t, std::vector<Bytes>&)>& write,
                 const std::function<void(unsigned, Decoder&)>& read) {
  std::vector<Bytes> batches(size);
  std::size_t item = 0;
  for (bool more = true; std::exchange(more, false);) {
    for (Bytes& batch : batches) batch.resize(1);
    const auto has_room = [](const Bytes& batch) { return batch.size() < wave_bytes; };
    // Looking at every batch after every item would cost more than a small item does.
    while (item < count && has_room(batches[item % size])) write(item++, batches);
    for (Bytes& batch : batches) batch[0] = item < count ? 1 : 0;
    exchange(batches);
    for (unsigned from = 0; from < size; ++from) {
      Decoder in{batches[from]};
      for (more |= in.read<char>() != 0; !in.done();) read(from, in);
    }
  }
}

}  // namespace blockgraph
