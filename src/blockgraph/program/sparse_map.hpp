#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace blockgraph {

/// A value for some of the numbers below `range`, in memory that follows how many have one. It is a
/// hash table while they are few, and turns into a plain array once that would be hardly larger.
/// Adding a key may move every value.
template <class T>
class SparseMap {
 public:
  SparseMap() = default;
  explicit SparseMap(std::uint32_t range, T initial = T{})
      : range_{range}, initial_{std::move(initial)} {}

  std::size_t size() const { return size_; }
  std::size_t bytes() const { return slots_.size() * sizeof(Slot); }

  /// Null if the key has no value.
  const T* find(std::uint32_t key) const {
    if (size_ == 0) return nullptr;
    const Slot& slot = slots_[place_of(key)];
    return slot.key == key ? &slot.value : nullptr;
  }
  T* find(std::uint32_t key) { return const_cast<T*>(std::as_const(*this).find(key)); }

  /// The initial value if the key has none. It adds nothing.
  const T& get(std::uint32_t key) const {
    const T* value = find(key);
    return value != nullptr ? *value : initial_;
  }

  /// Gives the key the initial value if it has none.
  T& operator[](std::uint32_t key) {
    if (size_ >= limit_) grow(size_ + 1);
    Slot& slot = slots_[place_of(key)];
    size_ += slot.key != key ? 1 : 0;
    slot.key = key;
    return slot.value;
  }

  /// Makes room for `count` keys in all, in one move.
  void reserve(std::size_t count) {
    if (count > limit_) grow(count);
  }

  /// Calls `visit(key, value)`, in no fixed order.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const Slot& slot : slots_) {
      if (slot.key != vacant) visit(slot.key, slot.value);
    }
  }

  /// Keeps only a small table's memory, so that the next use pays nothing for this one.
  void clear() {
    if (slots_.size() > least_slots) {
      slots_ = std::vector<Slot>{};
      limit_ = 0;
    } else if (size_ > 0) {
      std::ranges::fill(slots_, Slot{vacant, initial_});
    }
    size_ = 0;
  }

 private:
  static constexpr std::uint32_t vacant = UINT32_MAX;
  static constexpr std::size_t least_slots = 32;
  static constexpr std::uint32_t golden_ratio = 0x9e3779b9;

  struct Slot {
    std::uint32_t key;
    T value;
  };

  std::size_t place_of(std::uint32_t key) const {
    std::size_t place = key * factor_ >> shift_;
    while (slots_[place].key != key && slots_[place].key != vacant) {
      place = (place + 1) & (slots_.size() - 1);
    }
    return place;
  }

  [[gnu::noinline]] void grow(std::size_t count) {
    const std::size_t hashed = std::max(least_slots, std::bit_ceil(4 * count));
    const bool dense = 2 * hashed >= range_;
    auto old = std::exchange(slots_, std::vector(dense ? range_ : hashed, Slot{vacant, initial_}));
    factor_ = dense ? 1 : golden_ratio;
    shift_ = dense ? 0 : 32 - std::countr_zero(hashed);
    limit_ = dense ? SIZE_MAX : hashed / 2;
    for (Slot& slot : old) {
      if (slot.key != vacant) slots_[place_of(slot.key)] = std::move(slot);
    }
  }

  std::vector<Slot> slots_;
  std::size_t size_ = 0;
  std::size_t limit_ = 0;
  std::uint32_t factor_ = 1;
  int shift_ = 0;
  std::uint32_t range_ = 0;
  T initial_{};
};

}  // namespace blockgraph
