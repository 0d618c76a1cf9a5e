#include "blockgraph/support/leftovers.hpp"

#include <cstdlib>
#include <mutex>

#include <fmt/core.h>
#include <pthread.h>

#include "blockgraph/support/error.hpp"

namespace blockgraph {
namespace {

struct Registry {
  std::mutex mutex;
  std::list<Leftover::Cleanup> cleanups;
};

Registry& registry() {
  // A child of a fork starts afresh: it may have inherited the lock held, and what is listed is its
  // parent's to clear.
  static Registry* instance = [] {
    pthread_atfork(nullptr, nullptr, [] { instance = new Registry; });
    return new Registry;
  }();
  return *instance;
}

}  // namespace

Leftover::Leftover(const std::function<Cleanup()>& create) {
  const std::lock_guard lock{registry().mutex};
  entry_ = registry().cleanups.insert(registry().cleanups.begin(), create());
}

Leftover::~Leftover() {
  const std::lock_guard lock{registry().mutex};
  (*entry_)();
  registry().cleanups.erase(entry_);
}

void clear_leftovers() {
  registry().mutex.lock();
  for (const auto& cleanup : registry().cleanups) cleanup();
}

TemporaryFolder::TemporaryFolder(const std::filesystem::path& parent)
    : removal_{[&] {
        std::string name = parent / "blockgraph-XXXXXX";
        if (mkdtemp(name.data()) == nullptr) {
          throw RunError{
              fmt::format("cannot make a folder in {}: {}. Point TMPDIR at a writable one.",
                          parent.string(), system_message())};
        }
        path_ = name;
        return [name] {
          std::error_code ignored;
          std::filesystem::remove_all(name, ignored);
        };
      }} {}

}  // namespace blockgraph
