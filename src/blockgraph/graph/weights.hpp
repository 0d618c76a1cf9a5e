#pragma once

#include <cstdint>
#include <limits>
#include <string_view>
#include <variant>

#include "blockgraph/support/buffer.hpp"

namespace blockgraph {

/// Weights in the narrowest type that holds them all. One that is missing is NaN.
using Weights = std::variant<Array<std::uint32_t>, Array<std::int64_t>, Array<double>>;

inline double weight_at(const Weights& weights, std::size_t index) {
  return std::visit([&](const auto& all) { return static_cast<double>(all[index]); }, weights);
}

inline std::size_t weight_count(const Weights& weights) {
  return std::visit([](const auto& all) { return all.size(); }, weights);
}

/// Collects weights, widening their type as needed.
class WeightColumn {
 public:
  static constexpr double missing = std::numeric_limits<double>::quiet_NaN();

  void push_small(std::uint32_t weight) {
    if (auto* small = std::get_if<0>(&items_)) {
      small->push_back(weight);
    } else {
      push_integer(weight);
    }
  }
  void push_integer(std::int64_t weight);
  void push_real(double weight);

  /// Adds the number that `text` spells, or a missing weight, and returns what it added.
  double push_text(std::string_view text);

  /// Fills up to `size` with missing weights.
  void pad(std::size_t size);
  void append(const WeightColumn& other);
  std::size_t size() const;
  void clear();
  Weights finish();

 private:
  /// Makes the type at least alternative `index`.
  void widen(std::size_t index);

  std::variant<Buffer<std::uint32_t>, Buffer<std::int64_t>, Buffer<double>> items_;
};

/// Weights that were real only for the sake of rows that have gone are integers again.
Weights narrowed(const Weights& weights);

/// What schedulers and programs need to know of a graph's weights.
struct WeightSummary {
  double typical = 1;  ///< A positive mean that a few huge weights do not sway.
  double total = 0;    ///< Of the absolute values; NaN if any is missing.
  double least = 0;    ///< Or zero, if none is negative.
  double greatest = 0;
};

WeightSummary summarize(const Weights& weights);

}  // namespace blockgraph
