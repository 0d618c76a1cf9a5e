#include "blockgraph/transport/link.hpp"

#include <deque>
#include <thread>

#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

std::string batch_for(unsigned round, unsigned from, unsigned to) {
  return std::string(std::array{0, 10, 3'000'000}[(round + from) % 3],
                     static_cast<char>('a' + round + 3 * from + to));
}

TEST_CASE("batches of any size reach the right peer in the right round") {
  const Sandbox box;
  for (const std::string& prefix : {std::string{"inproc://"}, "ipc://" + (box / "").string()}) {
    Network network{{prefix + "a", prefix + "b", prefix + "c"}};
    std::deque<Link> links;
    for (unsigned rank = 0; rank < 3; ++rank) links.emplace_back(network, rank);
    std::atomic<int> right = 0;
    const auto work = [&](unsigned rank) {
      for (unsigned round = 0; round < 6; ++round) {
        std::vector<Bytes> batches(3);
        for (unsigned to = 0; to < 3; ++to) batches[to].append(batch_for(round, rank, to));
        links[rank].exchange(batches);
        for (unsigned from = 0; from < 3; ++from) {
          right += std::string_view{batches[from].begin(), batches[from].end()} ==
                           batch_for(round, from, rank)
                       ? 1
                       : 0;
        }
      }
    };
    {
      const std::array threads{std::jthread{work, 0}, std::jthread{work, 1}, std::jthread{work, 2}};
    }
    CHECK(right == 3 * 6 * 3);
  }
}

TEST_CASE("a wait ends when the network is abandoned") {
  Network network{{"inproc://a", "inproc://b"}};
  Link link{network, 0};
  network.abandon();
  CHECK_THROWS_AS(link.meet(), Abandoned);
}

}  // namespace
}  // namespace blockgraph::tests
