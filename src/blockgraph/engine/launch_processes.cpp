// Workers talk to each other over ZeroMQ. Each also has a pipe to the supervisor, for its results
// and errors; the pipe's closing is how its death is seen at once.
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <deque>

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include "blockgraph/engine/launch.hpp"
#include "blockgraph/engine/relay.hpp"
#include "blockgraph/support/child.hpp"
#include "blockgraph/support/memory.hpp"
#include "blockgraph/support/stopwatch.hpp"

namespace blockgraph {
namespace {

constexpr int tick_milliseconds = 100;

enum class Notice : std::uint64_t { met, piece, done, input_error, run_error };

struct NoticeHeader {
  Notice kind;
  std::uint64_t bytes;
};

void notify(const Descriptor& pipe, Notice kind, std::span<const char> body = {}) {
  const NoticeHeader header{kind, body.size()};
  if (!pipe.write_all({reinterpret_cast<const char*>(&header), sizeof header}) ||
      !pipe.write_all(body)) {
    _exit(1);
  }
}

/// Sends are only queued, so a worker stays until the supervisor, which has heard from all, ends
/// it.
[[noreturn]] void sign_off(const Descriptor& pipe, Notice kind, std::span<const char> body) {
  std::fflush(nullptr);
  notify(pipe, kind, body);
  for (;;) pause();
}

void be_worker(const Work& work, unsigned rank, const std::vector<std::string>& endpoints,
               const Descriptor& pipe, Relay& relay) {
  const std::uint64_t inherited = peak_memory();
  // A service manager signals the whole group, and the queries in flight must still be answered.
  if (work.feed != nullptr) std::signal(SIGTERM, SIG_IGN);
  std::optional<Network> network;
  std::optional<Link> link;
  try {
    network.emplace(endpoints, work.epoch);
    link.emplace(*network, rank);
    serve_runs(work, rank,
               {&*network, &*link,
                [&] {
                  link->meet();
                  notify(pipe, Notice::met);
                },
                std::bind_front(&Relay::take, &relay)},
               [&](std::span<const char> piece) { notify(pipe, Notice::piece, piece); });
  } catch (const InputError& error) {
    sign_off(pipe, Notice::input_error, std::string_view{error.what()});
  } catch (const std::exception& error) {
    sign_off(pipe, Notice::run_error, std::string_view{error.what()});
  }
  Bytes memory;
  encode(memory, peak_memory() - inherited);
  sign_off(pipe, Notice::done, memory);
}

class Supervisor {
 public:
  Supervisor(const Work& work, const HandBack& hand_back)
      : hand_back_{hand_back}, relay_{work.feed}, frozen_seconds_{work.options.failure_seconds} {
    // A socket's path may have 107 bytes.
    const auto parent = std::filesystem::temp_directory_path();
    folder_.emplace(parent.native().size() <= 80 ? parent : "/tmp");
    std::vector<std::string> endpoints;
    for (unsigned rank = 0; rank < work.workers; ++rank) {
      endpoints.push_back(fmt::format("ipc://{}/{}", folder_->path().string(), rank));
    }
    for (unsigned rank = 0; rank < work.workers; ++rank) {
      workers_.emplace_back(
          [&](const Descriptor& pipe) { be_worker(work, rank, endpoints, pipe, relay_); });
    }
  }

  std::uint64_t watch() {
    std::vector<pollfd> pipes;
    for (const Worker& worker : workers_)
      pipes.push_back({worker.process.pipe().number(), POLLIN, 0});
    pipes.emplace_back();
    Stopwatch since_look;
    while (finished_ < workers_.size()) {
      pipes.back() = relay_.awaited();
      const int ready = poll(pipes.data(), pipes.size(), tick_milliseconds);
      if (ready < 0 && errno != EINTR)
        throw RunError{"cannot watch the workers: " + system_message()};
      if (since_look.seconds() * 1000 >= tick_milliseconds) {
        since_look.lap();
        look_for_frozen();
      }
      if (ready > 0 && pipes.back().revents != 0) relay_.pass_on();
      for (unsigned rank = 0; ready > 0 && rank < workers_.size(); ++rank) {
        if (pipes[rank].revents != 0) listen_to(rank);
      }
    }
    return memory_;
  }

 private:
  struct Worker {
    explicit Worker(const std::function<void(const Descriptor&)>& body) : process{body} {}
    Child process;
    Bytes heard;
    int stopped_ticks = 0;
  };

  /// Counts ticks, not time, so that suspending the whole job is no failure.
  void look_for_frozen() {
    for (unsigned rank = 0; rank < workers_.size(); ++rank) {
      Worker& worker = workers_[rank];
      worker.stopped_ticks = worker.process.is_stopped() ? worker.stopped_ticks + 1 : 0;
      if (worker.stopped_ticks * tick_milliseconds > frozen_seconds_ * 1000) {
        fail(rank, fmt::format("has been stopped for {} seconds", frozen_seconds_));
      }
    }
  }

  void listen_to(unsigned rank) {
    constexpr std::size_t pipe_bytes = 1 << 16;
    Worker& worker = workers_[rank];
    const std::size_t before = worker.heard.size();
    const auto count =
        worker.process.pipe().read_some({worker.heard.extend(pipe_bytes), pipe_bytes});
    if (count <= 0) fail(rank, worker.process.failure().value_or("exited before the run was over"));
    worker.heard.resize(before + static_cast<std::size_t>(count));

    std::span<const char> rest{worker.heard};
    while (rest.size() >= sizeof(NoticeHeader)) {
      const auto header = Decoder{rest}.read<NoticeHeader>();
      if (rest.size() - sizeof header < header.bytes) break;
      handle(header.kind, rest.subspan(sizeof header, header.bytes));
      rest = rest.subspan(sizeof header + header.bytes);
    }
    drop_front(worker.heard, worker.heard.size() - rest.size());
  }

  void handle(Notice kind, std::span<const char> body) {
    switch (kind) {
      // With every connection up the socket files can go, and not even SIGKILL leaves them behind.
      case Notice::met: folder_.reset(); break;
      case Notice::piece: hand_back_(body); break;
      case Notice::done:
        memory_ += Decoder{body}.read<std::uint64_t>();
        ++finished_;
        break;
      case Notice::input_error: throw InputError{std::string{body.begin(), body.end()}};
      case Notice::run_error: throw RunError{std::string{body.begin(), body.end()}};
    }
  }

  [[noreturn]] void fail(unsigned rank, const std::string& how) const {
    throw WorkerLost{
        fmt::format("worker {} (process {}) {}", rank, workers_[rank].process.pid(), how)};
  }

  const HandBack& hand_back_;
  Relay relay_;
  double frozen_seconds_;
  std::optional<TemporaryFolder> folder_;
  std::deque<Worker> workers_;
  std::size_t finished_ = 0;
  std::uint64_t memory_ = 0;
};

}  // namespace

std::uint64_t launch_processes(const Work& work, const HandBack& hand_back) {
  return Supervisor{work, hand_back}.watch();
}

}  // namespace blockgraph
