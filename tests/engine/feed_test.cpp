#include <condition_variable>
#include <map>
#include <thread>

#include "blockgraph/engine/engine.hpp"
#include "blockgraph/graph/builder.hpp"
#include "blockgraph/program/query/runner.hpp"
#include "blockgraph/support/random.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

constexpr std::uint32_t ring_size = 600;
constexpr std::uint32_t for_ever = UINT32_MAX;

struct Trip {
  Address from;
  std::uint32_t hops = 0;
  bool fails = false;
};

/// Walks round a ring, and finds the vertex at which it stops. Its total counts the hops.
struct Walk {
  using Query = Trip;
  using Value = std::uint32_t;
  using Message = std::uint32_t;
  using State = Nothing;
  using Total = std::uint32_t;
  using Step = QueryStep<Trip, Value, Message, State, Total, Id>;

  static Mail<Message> start(const Trip& trip) { return {trip.from, trip.hops}; }
  static void compute(Step& step) {
    for (const auto [v, left] : step.inbox()) {
      ++step.values()[v];
      if (left == 0 && !step.query().fails) return step.found(step.id(v));
      step.send(step.graph().neighbours(v)[0], left == for_ever ? left : left - 1);
      if (left == 0) throw std::logic_error{"worn out"};
      step.add(1);
    }
  }
};

struct Walks : AnyProgram {
  Walk walk;
  std::unique_ptr<Run> run(const BlockGraph& graph, Scratch& scratch) const override {
    return std::make_unique<QueryRunner<Walk>>(walk, graph, scratch);
  }
};

struct Ring {
  BlockGraph graph;
  Feed feed;
  std::mutex mutex;
  std::condition_variable answered;
  std::map<std::uint64_t, std::string> answers;

  Ring() {
    GraphBuilder builder{Direction::directed};
    for (std::uint32_t v = 0; v < ring_size; ++v) builder.add_edge(v, (v + 1) % ring_size);
    graph = partition(builder.build(), {.method = "hash", .blocks = 50});
    provide(graph, {});
  }

  void submit(std::uint32_t from, std::uint32_t hops, bool fails = false) {
    Bytes request;
    encode(request, Trip{graph.address(id_at(from)), hops, fails});
    feed.submit(from, request);
  }

  Served serve(const RunOptions& options) {
    const auto program = std::make_shared<Walks>();
    program->name = "walk";
    return answer_queries(graph, program, feed, options,
                          {[] {},
                           [&](std::span<const Reply> replies) {
                             const std::lock_guard lock{mutex};
                             for (const auto& [ticket, ending, body] : replies)
                               answers[ticket] = text(ending, body);
                             answered.notify_all();
                           }});
  }

  static std::string text(Ending ending, std::span<const char> body) {
    if (ending == Ending::timed_out) return "timed out";
    if (ending == Ending::failed) return {body.begin(), body.end()};
    Decoder in{body};
    const auto hops = in.read<std::uint32_t>();
    return std::to_string(hops) + " to " + std::to_string(rank(in.read<Id>()));
  }

  bool await(std::uint64_t ticket) {
    std::unique_lock lock{mutex};
    return answered.wait_for(lock, std::chrono::seconds{20},
                             [&] { return answers.contains(ticket); });
  }
};

TEST_CASE("queries share rounds, and one that fails ends alone") {
  for (const Transport transport : {Transport::threads, Transport::processes}) {
    std::map<std::size_t, std::uint64_t> rounds;
    for (const std::size_t capacity : {1, 64}) {
      Ring ring;
      for (std::uint32_t v = 0; v < 200; ++v) ring.submit(v, v % 9, v % 7 == 0);
      ring.feed.close();
      const Served served =
          ring.serve({.workers = 2, .transport = transport, .capacity = capacity});
      REQUIRE(ring.answers.size() == 200);
      for (std::uint32_t v = 0; v < 200; ++v) {
        const std::string expected = std::to_string(v % 9) + " to " + std::to_string(v + v % 9);
        CHECK((v % 7 == 0 ? ring.answers[v].ends_with("worn out") : ring.answers[v] == expected));
      }
      CHECK(served.metrics.total().touched <= 200 * 5);
      rounds[capacity] = served.metrics.rounds;
    }
    CHECK(rounds[64] * 20 < rounds[1]);
  }
}

TEST_CASE("queries join while another runs, which ends at its limit") {
  for (const Transport transport : {Transport::threads, Transport::processes}) {
    Ring ring;
    const std::jthread client{[&] {
      ring.submit(0, for_ever);
      for (std::uint32_t v = 1; v < 4; ++v) {
        ring.submit(v, 2);
        CHECK(ring.await(v));
      }
      ring.feed.close();
    }};
    ring.serve({.workers = 3, .transport = transport, .timeout = 0.4});
    CHECK(ring.answers[0] == "timed out");
    CHECK(ring.answers[3] == "2 to 5");
  }
  Ring ring;
  ring.submit(0, for_ever);
  ring.submit(1, 3);
  ring.feed.close();
  ring.serve({.workers = 2, .max_rounds = 10});
  CHECK(ring.answers[0].starts_with("walk reached the limit of 10 rounds"));
  CHECK(ring.answers[1] == "3 to 4");
}

TEST_CASE("memory limits the queries in flight, but never to none") {
  const auto rounds_with = [](double memory) {
    Ring ring;
    for (std::uint32_t v = 0; v < 40; ++v) ring.submit(v, 20);
    ring.feed.close();
    const Served served = ring.serve({.workers = 2, .memory = memory});
    CHECK(ring.answers[39] == "20 to 59");
    return served.metrics.rounds;
  };
  CHECK(rounds_with(1e9) < 25);
  CHECK(rounds_with(1) >= 40 * 21);
  const std::uint64_t between = rounds_with(60'000);
  CHECK((between > 2 * 21 && between < 20 * 21));
}

TEST_CASE("idle workers play no rounds") {
  Ring ring;
  const std::jthread client{[&] {
    std::this_thread::sleep_for(std::chrono::milliseconds{250});
    ring.feed.close();
  }};
  CHECK(ring.serve({.workers = 2}).metrics.rounds == 1);
}

TEST_CASE("a sparse map agrees with std::map, hashed and dense") {
  for (const std::uint32_t range : {1U, 40U, 5000U, 1U << 30}) {
    SparseMap<int> sparse{range, -1};
    std::map<std::uint32_t, int> plain;
    Random random{range};
    for (int i = 0; i < 3000; ++i) {
      const std::uint32_t key = random.below(range);
      REQUIRE(sparse.get(key) == (plain.contains(key) ? plain[key] : -1));
      plain[key] = sparse[key] = i;
      REQUIRE(sparse.size() == plain.size());
      if (i % 1700 != 10) continue;
      sparse.clear();
      plain.clear();
    }
    sparse.for_each([&](std::uint32_t key, int value) { REQUIRE(plain.at(key) == value); });
    CHECK(sparse.bytes() <= 16 * 8 * plain.size() + 512);
  }
}

}  // namespace
}  // namespace blockgraph::tests
