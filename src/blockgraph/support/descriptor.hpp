#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>

namespace blockgraph {

/// An open file or pipe, closed with its owner. Reads and writes resume after a signal.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_{number} {}
  Descriptor(Descriptor&& other) noexcept : number_{std::exchange(other.number_, -1)} {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int number() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

  /// Reads what is ready: zero at the end, negative on failure.
  std::ptrdiff_t read_some(std::span<char> into) const;

  /// Reads until `into` is full or the file ends. Negative on failure.
  std::ptrdiff_t read_at(std::uint64_t offset, std::span<char> into) const;

  /// Writes everything, or returns false with `errno` set.
  bool write_all(std::span<const char> bytes) const;

  /// Some file systems report a failed write only here.
  bool close();

 private:
  int number_;
};

}  // namespace blockgraph
