#include "blockgraph/io/file_lock.hpp"

#include <thread>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "blockgraph/support/error.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {

FileLock::FileLock(std::filesystem::path path, std::chrono::seconds patience)
    : path_{std::move(path)} {
  const auto refuse = [&](const std::string& problem) {
    throw RunError{fmt::format("cannot lock {}: {}.", printable(path_.string()), problem)};
  };
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (std::error_code error; std::filesystem::is_regular_file(path_, error);) {
    // NFS gives an exclusive lock only on a file that is open for writing.
    file_ = Descriptor{open(path_.c_str(), O_RDWR | O_CLOEXEC)};
    if (!file_) refuse(system_message());
    if (flock(file_.number(), LOCK_EX | LOCK_NB) == 0) {
      // The last holder may have put another file in this one's place.
      struct stat held{};
      struct stat named{};
      if (fstat(file_.number(), &held) == 0 && stat(path_.c_str(), &named) == 0 &&
          held.st_dev == named.st_dev && held.st_ino == named.st_ino) {
        return;
      }
    } else if (errno != EWOULDBLOCK && errno != EINTR) {
      refuse(system_message());
    }
    if (std::chrono::steady_clock::now() >= deadline) {
      refuse(fmt::format("another command is still writing it after {} s. Try again when that ends",
                         patience.count()));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
  }
}

}  // namespace blockgraph
