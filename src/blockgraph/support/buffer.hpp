// Flat arrays of plain data. Large ones sit on huge pages, since graph work is mostly random
// access, and grow by remapping, so that growth never holds two copies.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

namespace blockgraph {

inline constexpr std::size_t huge_page = std::size_t{2} << 20;

/// Moves `data` to storage of `new_bytes`, keeping what fits. Zero bytes frees it.
void* resize_storage(void* data, std::size_t old_bytes, std::size_t new_bytes);

/// A growable array whose new elements are left uninitialised.
template <class T>
class Buffer {
 public:
  using value_type = T;

  Buffer() = default;
  explicit Buffer(std::size_t size) { resize(size); }
  Buffer(std::size_t size, T value) { resize(size, value); }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    Buffer{std::move(other)}.swap(*this);
    return *this;
  }
  ~Buffer() { resize_storage(first_, capacity() * sizeof(T), 0); }

  T* data() { return first_; }
  const T* data() const { return first_; }
  T* begin() { return first_; }
  T* end() { return last_; }
  const T* begin() const { return first_; }
  const T* end() const { return last_; }
  T& operator[](std::size_t i) { return first_[i]; }
  const T& operator[](std::size_t i) const { return first_[i]; }
  T& back() { return last_[-1]; }
  const T& back() const { return last_[-1]; }
  std::size_t size() const { return static_cast<std::size_t>(last_ - first_); }
  std::size_t capacity() const { return static_cast<std::size_t>(limit_ - first_); }
  bool empty() const { return first_ == last_; }

  void reserve(std::size_t count) {
    static_assert(std::is_trivially_copyable_v<T>);
    if (count <= capacity()) return;
    const std::size_t used = size();
    const std::size_t room = std::max(count, capacity() + capacity() / 2 + 8);
    first_ = static_cast<T*>(resize_storage(first_, capacity() * sizeof(T), room * sizeof(T)));
    last_ = first_ + used;
    limit_ = first_ + room;
  }
  void resize(std::size_t count) {
    reserve(count);
    last_ = first_ + count;
  }
  void resize(std::size_t count, T value) {
    const std::size_t kept = std::min(size(), count);
    resize(count);
    std::fill(first_ + kept, last_, value);
  }
  void clear() { last_ = first_; }
  void push_back(T value) {
    if (last_ == limit_) reserve(size() + 1);
    *last_++ = value;
  }
  void append(std::span<const T> more) { std::copy(more.begin(), more.end(), extend(more.size())); }
  /// Adds `count` elements and returns the first, for the caller to fill.
  T* extend(std::size_t count) {
    resize(size() + count);
    return last_ - count;
  }
  void swap(Buffer& other) noexcept {
    std::swap(first_, other.first_);
    std::swap(last_, other.last_);
    std::swap(limit_, other.limit_);
  }

 private:
  T* first_ = nullptr;
  T* last_ = nullptr;
  T* limit_ = nullptr;
};

/// An immutable array that keeps its storage alive: a buffer, an arena or a mapped file.
template <class T>
class Array : public std::span<const T> {
 public:
  Array() = default;
  Array(std::span<const T> items, std::shared_ptr<const void> owner)
      : std::span<const T>{items}, owner_{std::move(owner)} {}
  Array(Buffer<T>&& buffer) : Array{std::make_shared<const Buffer<T>>(std::move(buffer))} {}

  Array slice(std::size_t first, std::size_t count) const {
    return {this->subspan(first, count), owner_};
  }

 private:
  explicit Array(const std::shared_ptr<const Buffer<T>>& buffer)
      : Array{{buffer->data(), buffer->size()}, buffer} {}

  std::shared_ptr<const void> owner_;
};

}  // namespace blockgraph
