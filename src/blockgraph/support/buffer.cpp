#include "blockgraph/support/buffer.hpp"

#include <cstdlib>
#include <cstring>
#include <new>

#include <sys/mman.h>

namespace blockgraph {
namespace {

// ThreadSanitizer does not see a remapping, and would take the next user of the address for a race.
#ifdef __SANITIZE_THREAD__
constexpr bool remaps = false;
#else
constexpr bool remaps = true;
#endif

bool is_mapped(std::size_t bytes) { return bytes >= huge_page / 2; }
std::size_t whole_pages(std::size_t bytes) { return (bytes + huge_page - 1) & ~(huge_page - 1); }

void* mapped(void* result) {
  if (result == MAP_FAILED) throw std::bad_alloc{};
  return result;
}

/// Below its own size, what a huge page must clear outweighs the faults that it saves.
void* advise(void* data, std::size_t bytes) {
  if (bytes >= huge_page) madvise(data, whole_pages(bytes), MADV_HUGEPAGE);
  return data;
}

void* allocate_storage(std::size_t bytes) {
  if (!is_mapped(bytes)) return ::operator new(bytes);
  void* data = mapped(mmap(nullptr, whole_pages(bytes), PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  advise(data, bytes);
  return data;
}

void free_storage(void* data, std::size_t bytes) {
  if (is_mapped(bytes)) {
    munmap(data, whole_pages(bytes));
  } else {
    ::operator delete(data);
  }
}

}  // namespace

void* resize_storage(void* data, std::size_t old_bytes, std::size_t new_bytes) {
  if (remaps && is_mapped(old_bytes) && is_mapped(new_bytes)) {
    return advise(
        mapped(mremap(data, whole_pages(old_bytes), whole_pages(new_bytes), MREMAP_MAYMOVE)),
        new_bytes);
  }
  void* fresh = new_bytes == 0 ? nullptr : allocate_storage(new_bytes);
  if (fresh != nullptr && data != nullptr) std::memcpy(fresh, data, std::min(old_bytes, new_bytes));
  free_storage(data, old_bytes);
  return fresh;
}

}  // namespace blockgraph
