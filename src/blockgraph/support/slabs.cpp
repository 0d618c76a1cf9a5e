#include "blockgraph/support/slabs.hpp"

namespace blockgraph {

void* Slabs::do_allocate(std::size_t bytes, std::size_t alignment) {
  if (next_ == nullptr || std::align(alignment, bytes, next_, left_) == nullptr) {
    const std::size_t needed = bytes + alignment;
    // Clearing a huge page costs about as much as faulting in an eighth of it.
    left_ = total_ + needed < huge_page / 8
                ? std::max(needed, total_)
                : (std::max(needed, total_ / 2) + huge_page - 1) / huge_page * huge_page;
    total_ += left_;
    next_ = slabs_.emplace_back(left_).data();
    std::align(alignment, bytes, next_, left_);
  }
  left_ -= bytes;
  return std::exchange(next_, static_cast<char*>(next_) + bytes);
}

}  // namespace blockgraph
