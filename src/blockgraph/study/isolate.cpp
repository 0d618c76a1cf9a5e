#include "blockgraph/study/isolate.hpp"

#include <cerrno>
#include <cstdio>

#include <fmt/core.h>
#include <malloc.h>
#include <poll.h>
#include <unistd.h>

#include "blockgraph/support/child.hpp"

namespace blockgraph {
namespace {

constexpr int tick_milliseconds = 50;

enum class Tidings : std::uint64_t {
  alive,
  posted,
  done,
  wrong,
  usage_error,
  input_error,
  run_error
};

struct Header {
  Tidings kind;
  std::uint64_t bytes;
};

/// Set in an isolated process only.
const Descriptor* to_parent = nullptr;

void send(Tidings kind, std::span<const char> body = {}) {
  if (!to_parent->write_all(encoded(Header{kind, body.size()})) || !to_parent->write_all(body))
    _exit(1);
}

void work(const std::function<void(const Post&)>& body) {
  const auto finish = [](Tidings kind, std::string_view message) {
    std::fflush(nullptr);
    send(kind, message);
  };
  try {
    body([](std::span<const char> bytes) { send(Tidings::posted, bytes); });
    finish(Tidings::done, {});
  } catch (const VerificationError& error) {
    finish(Tidings::wrong, error.what());
  } catch (const UsageError& error) {
    finish(Tidings::usage_error, error.what());
  } catch (const InputError& error) {
    finish(Tidings::input_error, error.what());
  } catch (const std::bad_alloc&) {
    finish(Tidings::run_error, "out of memory");
  } catch (const std::exception& error) {
    finish(Tidings::run_error, error.what());
  } catch (...) {
    finish(Tidings::run_error, "something was thrown that is not a std::exception");
  }
}

/// Counts ticks, not time, so that suspending the whole command is no failure.
Bytes receive(Child& child, std::size_t count, const std::string& what, double limit) {
  Bytes bytes{count};
  double quiet_seconds = 0;
  for (std::span<char> rest{bytes}; !rest.empty();) {
    pollfd pipe{child.pipe().number(), POLLIN, 0};
    const int ready = poll(&pipe, 1, tick_milliseconds);
    if (ready < 0 && errno != EINTR)
      throw RunError{"cannot watch " + what + ": " + system_message()};
    still_working();
    if (ready == 0) quiet_seconds += tick_milliseconds / 1000.0;
    if (ready == 0 && quiet_seconds > limit) {
      throw RunError{fmt::format(
          "{} did not end within {} s. If it only needs longer, raise --time-limit.", what, limit)};
    }
    if (ready <= 0) continue;
    const auto read = child.pipe().read_some(rest);
    if (read <= 0)
      throw RunError{what + " " + child.failure().value_or("exited before it was over") + "."};
    rest = rest.subspan(static_cast<std::size_t>(read));
  }
  return bytes;
}

}  // namespace

void still_working() {
  if (to_parent != nullptr) send(Tidings::alive);
}

void isolate(const std::string& what, double limit, const std::function<void(const Post&)>& body,
             const Post& hear) {
  malloc_trim(0);  // Or what earlier work has freed would count as the child's memory.
  Child child{[&](const Descriptor& pipe) {
    to_parent = &pipe;
    work(body);
  }};
  for (;;) {
    const auto header = Decoder{receive(child, sizeof(Header), what, limit)}.read<Header>();
    const Bytes bytes = receive(child, header.bytes, what, limit);
    const auto message = [&] { return std::string{bytes.begin(), bytes.end()}; };
    switch (header.kind) {
      case Tidings::alive: break;
      case Tidings::posted: hear(bytes); break;
      case Tidings::done: return;
      case Tidings::wrong: throw VerificationError{message()};
      case Tidings::usage_error: throw UsageError{message()};
      case Tidings::input_error: throw InputError{message()};
      case Tidings::run_error: throw RunError{message()};
    }
  }
}

}  // namespace blockgraph
