#include "blockgraph/transport/link.hpp"

#include <deque>
#include <future>
#include <thread>

#include "blockgraph/transport/cluster.hpp"
#include "blockgraph/transport/frames.hpp"
#include "blockgraph/transport/sockets.hpp"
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

std::string frame(FrameHeader header, const std::string& body) {
  return std::string{reinterpret_cast<const char*>(&header), sizeof header} + body;
}

TEST_CASE("a frame that is short, lost or out of turn is refused, and an old epoch's is dropped") {
  std::vector<Bytes> batches(2);
  const auto accept = [&](const std::string& bytes) {
    Reassembly frames{0, 2, 7};
    frames.begin(batches);
    frames.accept(bytes, batches);
    return frames.is_complete();
  };
  CHECK(accept(frame({0, 0, 1, 7, 1}, "x")));
  CHECK_FALSE(accept(frame({0, 0, 1, 6, 1}, "x")));
  for (const FrameHeader bad :
       {FrameHeader{0, 1, 1, 7, 1}, {2, 0, 1, 7, 1}, {0, 0, 2, 7, 1}, {0, 0, 0, 7, 1}})
    CHECK_THROWS_AS(accept(frame(bad, "x")), RunError);
  CHECK_THROWS_AS(accept("short"), RunError);
}

TEST_CASE("only a client with the job's key gets a frame through, even if it knows the server's") {
  const SecretKey key = random_key();
  Sockets job{8, 1, key};
  Sockets stranger{8, 1, random_key()};
  Sockets plain{8, 1};
  zmq::socket_t inbox = job.server(zmq::socket_type::pull);
  inbox.bind("tcp://127.0.0.1:*");
  std::array clients{plain.client(zmq::socket_type::push), stranger.client(zmq::socket_type::push),
                     stranger.client(zmq::socket_type::push), job.client(zmq::socket_type::push)};
  clients[2].set(zmq::sockopt::curve_serverkey, clients[3].get(zmq::sockopt::curve_serverkey));
  for (std::size_t i = 0; i < clients.size(); ++i) {
    clients[i].connect(inbox.get(zmq::sockopt::last_endpoint));
    send_now(clients[i], std::to_string(i));
  }
  std::string heard;
  for (int slice = 0, quiet = 0; slice < 400 && quiet < 6; ++slice) {
    if (const auto message = receive_soon(inbox)) heard += message->to_string();
    quiet += heard.empty() ? 0 : 1;
  }
  CHECK(heard == "3");
}

TEST_CASE("a rank that computes for longer than the deadline is not taken for lost") {
  const Sandbox box;
  std::array<std::uint64_t, 2> sums{};
  const auto be_rank = [&](unsigned rank) {
    Cluster cluster{{.rank = rank, .size = 2, .rendezvous = box / "meet", .failure_seconds = 1}};
    if (rank == 1) std::this_thread::sleep_for(std::chrono::seconds{3});
    sums.at(rank) = cluster.sum(rank + 1);
    cluster.leave();
  };
  auto other = std::async(std::launch::async, be_rank, 1);
  be_rank(0);
  other.get();
  CHECK(sums == std::array<std::uint64_t, 2>{3, 3});
}

}  // namespace
}  // namespace blockgraph::tests
