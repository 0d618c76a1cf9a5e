#pragma once

#include <memory_resource>
#include <vector>

#include "blockgraph/support/buffer.hpp"

namespace blockgraph {

/// Memory that is all freed at once. Beyond a little it comes in whole huge pages, so that many
/// small arrays take few faults and leave no page part used.
class Slabs final : public std::pmr::memory_resource {
 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override;
  void do_deallocate(void* /*data*/, std::size_t /*bytes*/, std::size_t /*alignment*/) override {}
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::vector<Buffer<char>> slabs_;
  std::size_t total_ = 0;
  void* next_ = nullptr;
  std::size_t left_ = 0;
};

}  // namespace blockgraph
