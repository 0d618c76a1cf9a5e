// Random numbers that are the same on every platform, which the standard distributions are not.
#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>

namespace blockgraph {

/// A one-to-one scramble of 64 bits: the finaliser of Steele, Lea and Flood's SplitMix64.
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

class Random {
 public:
  /// Streams of one seed are independent, so parallel work can take one for each task.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0)
      : state_{scramble(scramble(seed + step) + stream)} {}

  std::uint64_t bits() { return scramble(state_ += step); }
  std::uint32_t below(std::uint64_t limit) {
    return static_cast<std::uint32_t>(((bits() >> 32) * limit) >> 32);
  }
  /// In [0, 1).
  double unit() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  bool chance(double probability) { return unit() < probability; }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - unit()));
    return radius * std::cos(2 * std::numbers::pi * unit());
  }
  template <class Items>
  void shuffle(Items& items) {
    for (std::size_t left = items.size(); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

 private:
  static constexpr std::uint64_t step = 0x9e3779b97f4a7c15;
  std::uint64_t state_;
};

}  // namespace blockgraph
