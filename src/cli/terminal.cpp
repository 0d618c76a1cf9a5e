#include "cli/terminal.hpp"

#include <csignal>
#include <mutex>
#include <thread>

#include <fmt/core.h>
#include <unistd.h>

#include "blockgraph/support/error.hpp"
#include "blockgraph/support/leftovers.hpp"
#include "blockgraph/support/progress.hpp"
#include "blockgraph/support/stopwatch.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph::cli {
namespace {

constexpr std::string_view clear_line = "\r\x1b[K";
constexpr double quiet_seconds = 0.3;

std::mutex screen;
bool bar_is_drawn = false;

struct GracefulStop {
  std::function<void()> finish;
  double patience = 0;
};
GracefulStop* graceful_stop = nullptr;  ///< Never freed, since a signal may come during the exit.

// Not through stdio, whose locks a forked worker could inherit while they are held.
void put(std::string_view text) {
  for (ssize_t written = 0;
       !text.empty() && (written = write(STDERR_FILENO, text.data(), text.size())) > 0;) {
    text.remove_prefix(static_cast<std::size_t>(written));
  }
}

std::string bar(const char* phase, double seconds) {
  constexpr std::size_t width = 30;
  const std::uint64_t total = progress().total;
  const std::uint64_t done = progress().done;
  const char* unit = progress().unit;
  if (total > 0) {
    const std::uint64_t part = std::min(done, total);
    return fmt::format("{:<16}[{:<{}}] {:3}%  {:.1f} s", phase,
                       std::string(part * width / total, '='), width, part * 100 / total, seconds);
  }
  const std::size_t swing = static_cast<std::size_t>(seconds * 10) % (2 * (width - 3));
  return fmt::format("{:<16}[{:<{}}] {}{:.1f} s", phase,
                     std::string(std::min(swing, 2 * (width - 3) - swing), ' ') + "===", width,
                     unit != nullptr ? counted(done, unit) + "  " : "", seconds);
}

enum ExitCode {
  verification_failed = 1,
  bad_usage = 2,
  bad_input = 3,
  failure = 4,
  signalled = 128
};

[[noreturn]] void end(int code, std::string_view message) {
  clear_leftovers();
  say(fmt::format("blockgraph: {}\n", message));
  _exit(code);
}

[[noreturn]] void end_by(int signal) {
  end(signalled + signal,
      signal == SIGINT ? "interrupted" : fmt::format("interrupted by signal {}", signal));
}

/// Gives the command its time to finish, if it has asked for any.
void let_finish(const sigset_t& signals) {
  std::unique_lock lock{screen};
  const GracefulStop* stop = graceful_stop;
  lock.unlock();
  if (stop == nullptr) return;
  stop->finish();
  const timespec patience{static_cast<time_t>(stop->patience), 0};
  TEMP_FAILURE_RETRY(sigtimedwait(&signals, nullptr, &patience));
}

[[noreturn]] void watch(sigset_t signals) {
  const bool draws = isatty(STDERR_FILENO) != 0;
  const Stopwatch since_start;
  Stopwatch in_phase;
  for (const char* last_phase = nullptr;;) {
    const timespec tick{draws ? 0 : 3600, 100'000'000};
    if (const int signal = sigtimedwait(&signals, nullptr, &tick); signal > 0) {
      let_finish(signals);
      end_by(signal);
    }
    const std::lock_guard lock{screen};
    const char* phase = progress().phase;
    if (std::exchange(last_phase, phase) != phase) in_phase.lap();
    if (!draws || since_start.seconds() < quiet_seconds) continue;
    if (std::exchange(bar_is_drawn, phase != nullptr) || phase != nullptr) {
      put(fmt::format("{}{}", clear_line, phase != nullptr ? bar(phase, in_phase.seconds()) : ""));
    }
  }
}

/// A program that crashes on a thread takes the process with it. This at least names the cause.
void on_crash(int signal) {
  put(signal == SIGSEGV  ? "blockgraph: a worker crashed: invalid memory access (SIGSEGV)"
      : signal == SIGFPE ? "blockgraph: a worker crashed: arithmetic error (SIGFPE)"
      : signal == SIGBUS ? "blockgraph: a worker crashed: a mapped file was cut short (SIGBUS)"
                         : "blockgraph: a worker crashed: it aborted (SIGABRT)");
  put(". If the program is your own, try `blockgraph check`, or its test under a debugger.\n");
  _exit(failure);
}

}  // namespace

void watch_terminal() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // Under nohup a hang-up is meant to be ignored.
    if (struct sigaction old{};
        signal != SIGHUP || (sigaction(signal, nullptr, &old) == 0 && old.sa_handler != SIG_IGN)) {
      sigaddset(&signals, signal);
    }
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  for (const int signal : {SIGSEGV, SIGFPE, SIGBUS, SIGABRT}) std::signal(signal, on_crash);
  // A full disk or a closed pipe then fails the write, and the draft is removed.
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
  // If the parent left it ignored, the kernel would discard every child's exit status.
  std::signal(SIGCHLD, SIG_DFL);
  progress();
  std::thread{watch, signals}.detach();
}

void on_stop_request(std::function<void()> finish, double patience) {
  const std::lock_guard lock{screen};
  graceful_stop = new GracefulStop{std::move(finish), patience};
}

void exit_with(const std::exception_ptr& error) try {
  std::fflush(stdout);
  std::rethrow_exception(error);
} catch (const VerificationError& known) {
  end(verification_failed, known.what());
} catch (const UsageError& known) {
  end(bad_usage, known.what());
} catch (const InputError& known) {
  end(bad_input, known.what());
} catch (const std::bad_alloc&) {
  end(failure,
      "out of memory. Use a larger machine, or prepare the graph on one with `blockgraph "
      "partition`.");
} catch (const std::exception& known) {
  end(failure, known.what());
} catch (...) {
  end(failure, "the program threw something that is not a std::exception");
}

void say(std::string_view text) {
  const std::lock_guard lock{screen};
  if (std::exchange(bar_is_drawn, false)) put(clear_line);
  put(text);
}

}  // namespace blockgraph::cli
