#include "blockgraph/support/mapped_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "blockgraph/support/descriptor.hpp"

namespace blockgraph {

std::optional<Array<char>> map_file(const std::filesystem::path& path) {
  const Descriptor file{open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
  struct stat status{};
  if (!file || fstat(file.number(), &status) != 0) return std::nullopt;
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size == 0 || !S_ISREG(status.st_mode)) return Array<char>{};
  void* data = mmap(nullptr, size, PROT_READ, MAP_SHARED, file.number(), 0);
  if (data == MAP_FAILED) return std::nullopt;
  return Array<char>{{static_cast<const char*>(data), size},
                     {data, [size](void* mapped) { munmap(mapped, size); }}};
}

}  // namespace blockgraph
