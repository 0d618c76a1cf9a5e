#include "blockgraph/support/child.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "blockgraph/support/error.hpp"

namespace blockgraph {
namespace {

[[noreturn]] void live_as_child(pid_t parent, const Descriptor& pipe,
                                const std::function<void(const Descriptor&)>& body) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  for (int number = 1; number < SIGRTMIN; ++number) std::signal(number, SIG_DFL);
  // The terminal sends Ctrl-C to the whole group; the parent alone decides what it means.
  std::signal(SIGINT, SIG_IGN);
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
  try {
    body(pipe);
  } catch (...) {
    _exit(1);
  }
  _exit(0);
}

}  // namespace

Child::Child(const std::function<void(const Descriptor&)>& body)
    : process_{[&] {
        std::array<int, 2> ends{};
        if (pipe2(ends.data(), O_CLOEXEC) != 0) {
          throw RunError{"cannot open a pipe to a new process: " + system_message()};
        }
        pipe_ = Descriptor{ends[0]};
        const Descriptor writing_end{ends[1]};
        const pid_t parent = getpid();
        std::fflush(nullptr);  // Or the child would repeat what the host has buffered.
        pid_ = fork();
        if (pid_ < 0) throw RunError{"cannot start a process: " + system_message()};
        if (pid_ == 0) live_as_child(parent, writing_end, body);
        return [this] {
          if (reaped_.exchange(true)) return;
          kill(pid_, SIGKILL);
          TEMP_FAILURE_RETRY(waitpid(pid_, nullptr, 0));
        };
      }} {}

std::optional<std::string> Child::failure() {
  int status = 0;
  if (!reaped_.exchange(true)) TEMP_FAILURE_RETRY(waitpid(pid_, &status, 0));
  if (WIFSIGNALED(status)) {
    return fmt::format("was killed by signal {} ({})", WTERMSIG(status),
                       strsignal(WTERMSIG(status)));
  }
  if (WEXITSTATUS(status) != 0) return fmt::format("exited with status {}", WEXITSTATUS(status));
  return std::nullopt;
}

bool Child::is_stopped() const {
  siginfo_t info{};
  return waitid(P_PID, static_cast<id_t>(pid_), &info, WSTOPPED | WNOHANG | WNOWAIT) == 0 &&
         info.si_pid == pid_;
}

SharedMemory::SharedMemory(std::size_t bytes)
    : bytes_{bytes},
      data_{mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)} {
  if (data_ == MAP_FAILED) throw std::bad_alloc{};
}

SharedMemory::~SharedMemory() { munmap(data_, bytes_); }

}  // namespace blockgraph
