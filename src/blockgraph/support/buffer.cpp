#include "blockgraph/support/buffer.hpp"

#include <cstring>
#include <new>

#include "blockgraph/support/pages.hpp"

namespace blockgraph {
namespace {

// Sanitizers watch only what comes from the allocator.
#if defined(__SANITIZE_THREAD__) || defined(__SANITIZE_ADDRESS__)
constexpr std::size_t least_mapped = SIZE_MAX;
#else
constexpr std::size_t least_mapped = huge_page / 8;
#endif

bool is_mapped(std::size_t bytes) { return bytes >= least_mapped; }

void* allocate_storage(std::size_t bytes) {
  return is_mapped(bytes) ? take_pages(bytes) : ::operator new(bytes);
}

void free_storage(void* data, std::size_t bytes) {
  is_mapped(bytes) ? leave_pages(data, bytes) : ::operator delete(data);
}

}  // namespace

void* resize_storage(void* data, std::size_t old_bytes, std::size_t new_bytes) {
  if (is_mapped(old_bytes) && is_mapped(new_bytes)) return resize_pages(data, old_bytes, new_bytes);
  void* fresh = new_bytes == 0 ? nullptr : allocate_storage(new_bytes);
  if (fresh != nullptr && data != nullptr) std::memcpy(fresh, data, std::min(old_bytes, new_bytes));
  free_storage(data, old_bytes);
  return fresh;
}

}  // namespace blockgraph
