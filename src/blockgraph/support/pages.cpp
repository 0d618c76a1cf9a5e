#include "blockgraph/support/pages.hpp"

#include <mutex>
#include <new>
#include <optional>

#include <boost/container/static_vector.hpp>
#include <pthread.h>
#include <sys/mman.h>

#include "blockgraph/support/buffer.hpp"

namespace blockgraph {
namespace {

/// As much as glibc's own allocator may keep.
constexpr std::size_t most_spare_bytes = 32 * huge_page;

std::size_t whole_pages(std::size_t bytes) { return (bytes + huge_page - 1) & ~(huge_page - 1); }

/// Below half its size, what a huge page must clear outweighs the faults that it saves.
bool is_huge(std::size_t bytes) { return bytes >= huge_page / 2; }

struct Spares {
  struct Mapping {
    void* data;
    std::size_t bytes;  ///< That its array had.
  };

  std::mutex mutex;
  boost::container::static_vector<Mapping, most_spare_bytes / huge_page> mappings;
  std::size_t total = 0;

  Mapping take(const decltype(mappings)::iterator& at) {
    const Mapping mapping = *at;
    mappings.erase(at);
    total -= whole_pages(mapping.bytes);
    return mapping;
  }

  /// Unmaps at least this much, the oldest first, or all that there is.
  void drop(std::size_t wanted) {
    for (const std::size_t left = total - std::min(total, wanted); total > left;) {
      const Mapping mapping = take(mappings.begin());
      munmap(mapping.data, whole_pages(mapping.bytes));
    }
  }
};

/// It is never destroyed, since arrays may be freed until the process ends.
Spares& spares() {
  static Spares& instance = []() -> Spares& {
    // A child would have to copy each page that it reused.
    const auto unlock = [] { spares().mutex.unlock(); };
    pthread_atfork(
        [] {
          spares().mutex.lock();
          spares().drop(most_spare_bytes);
        },
        unlock, unlock);
    return *new Spares;
  }();
  return instance;
}

void* mapped(void* result) {
  if (result == MAP_FAILED) throw std::bad_alloc{};
  return result;
}

/// The one of the nearest size, among those with the same kind of pages.
std::optional<Spares::Mapping> take_spare(std::size_t bytes) {
  Spares& all = spares();
  const std::lock_guard lock{all.mutex};
  const auto nearest = std::ranges::min_element(all.mappings, {}, [&](Spares::Mapping mapping) {
    return std::pair{is_huge(mapping.bytes) != is_huge(bytes),
                     std::max(bytes, mapping.bytes) - std::min(bytes, mapping.bytes)};
  });
  if (nearest != all.mappings.end() && is_huge(nearest->bytes) == is_huge(bytes))
    return all.take(nearest);
  return std::nullopt;
}

}  // namespace

void* take_pages(std::size_t bytes) {
  if (const auto spare = take_spare(bytes)) return resize_pages(spare->data, spare->bytes, bytes);
  void* data = mapped(mmap(nullptr, whole_pages(bytes), PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  if (is_huge(bytes)) madvise(data, whole_pages(bytes), MADV_HUGEPAGE);
  return data;
}

void* resize_pages(void* data, std::size_t old_bytes, std::size_t new_bytes) {
  const std::size_t before = whole_pages(old_bytes);
  const std::size_t after = whole_pages(new_bytes);
  if (after < before) leave_pages(static_cast<char*>(data) + after, before - after);
  if (after > before) {
    // Spares make way for fresh pages, so that they add little to the peak.
    std::unique_lock lock{spares().mutex};
    spares().drop(after - before);
    lock.unlock();
    data = mapped(mremap(data, before, after, MREMAP_MAYMOVE));
  }
  if (is_huge(new_bytes) && !is_huge(old_bytes)) madvise(data, after, MADV_HUGEPAGE);
  return data;
}

void leave_pages(void* data, std::size_t bytes) {
  const std::size_t size = whole_pages(bytes);
  if (size > most_spare_bytes) return void(munmap(data, size));
  Spares& all = spares();
  const std::lock_guard lock{all.mutex};
  all.drop(std::max(all.total + size, most_spare_bytes) - most_spare_bytes);
  all.mappings.push_back({data, bytes});
  all.total += size;
}

void drop_spare_pages() {
  const std::lock_guard lock{spares().mutex};
  spares().drop(most_spare_bytes);
}

}  // namespace blockgraph
