#pragma once

#include <memory>
#include <mutex>

#include "blockgraph/support/slabs.hpp"

namespace blockgraph {

/// Packs many small arrays onto shared huge pages. Any thread may use it, and the memory lives
/// until the last of its arrays goes.
class Arena {
 public:
  /// An array of `count` elements, which `fill` receives as a span and must write whole.
  template <class T, class Fill>
  Array<T> make(std::size_t count, const Fill& fill) const {
    std::unique_lock lock{pool_->mutex};
    const std::span<T> items{static_cast<T*>(pool_->memory.allocate(count * sizeof(T), line)),
                             count};
    lock.unlock();
    fill(items);
    return {items, pool_};
  }

 private:
  static constexpr std::size_t line = 64;
  struct Pool {
    std::mutex mutex;
    Slabs memory;
  };
  std::shared_ptr<Pool> pool_ = std::make_shared<Pool>();
};

}  // namespace blockgraph
