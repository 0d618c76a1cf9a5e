// Memory straight from the system, for large arrays. A fresh page costs more than most passes over
// it, so a few freed mappings are kept for the next arrays. Their contents are then undefined.
#pragma once

#include <cstddef>

namespace blockgraph {

/// These throw `std::bad_alloc`.
void* take_pages(std::size_t bytes);
void* resize_pages(void* data, std::size_t old_bytes, std::size_t new_bytes);

void leave_pages(void* data, std::size_t bytes);

/// Gives the kept mappings back to the system.
void drop_spare_pages();

}  // namespace blockgraph
