#include "blockgraph/graph/weights.hpp"

#include <cmath>
#include <numeric>
#include <vector>

#include "blockgraph/support/numbers.hpp"

namespace blockgraph {
namespace {

bool is_whole(double weight) { return std::abs(weight) <= 0x1p53 && weight == std::trunc(weight); }

template <class To, class From>
void append_converted(Buffer<To>& to, const Buffer<From>& from) {
  std::ranges::transform(from, to.extend(from.size()), [](From x) { return static_cast<To>(x); });
}

template <class To, class Items>
void convert(Items& items) {
  Buffer<To> wider;
  std::visit([&](const auto& narrow) { append_converted(wider, narrow); }, items);
  items = std::move(wider);
}

template <class Weight>
double trimmed_mean(std::span<const Weight> weights) {
  constexpr std::size_t samples = 2000;
  std::vector<double> sample;
  for (std::size_t i = 0; i < weights.size(); i += (weights.size() / samples) | 1) {
    if (weights[i] > 0) sample.push_back(static_cast<double>(weights[i]));
  }
  if (sample.empty()) return 1;
  std::ranges::sort(sample);
  sample.resize(sample.size() - sample.size() / 20);
  return std::accumulate(sample.begin(), sample.end(), 0.0) / static_cast<double>(sample.size());
}

}  // namespace

void WeightColumn::widen(std::size_t index) {
  if (index <= items_.index()) return;
  if (index == 1) {
    convert<std::int64_t>(items_);
  } else {
    convert<double>(items_);
  }
}

void WeightColumn::push_integer(std::int64_t weight) {
  if (!std::in_range<std::uint32_t>(weight)) widen(1);
  std::visit([&]<class T>(Buffer<T>& all) { all.push_back(static_cast<T>(weight)); }, items_);
}

void WeightColumn::push_real(double weight) {
  // "3.0" is the integer three: a spreadsheet's number format must not change the answer.
  if (is_whole(weight)) {
    push_integer(static_cast<std::int64_t>(weight));
  } else {
    widen(2);
    std::get<2>(items_).push_back(weight);
  }
}

double WeightColumn::push_text(std::string_view text) {
  if (const auto integer = parse_integer(text)) {
    push_integer(*integer);
    return static_cast<double>(*integer);
  }
  const double weight = parse_real(text).value_or(missing);
  push_real(weight);
  return weight;
}

void WeightColumn::pad(std::size_t size) {
  if (size <= this->size()) return;
  widen(2);
  std::get<2>(items_).resize(size, missing);
}

void WeightColumn::append(const WeightColumn& other) {
  widen(other.items_.index());
  std::visit([](auto& to, const auto& from) { append_converted(to, from); }, items_, other.items_);
}

std::size_t WeightColumn::size() const {
  return std::visit([](const auto& all) { return all.size(); }, items_);
}

void WeightColumn::clear() {
  std::visit([](auto& all) { all.clear(); }, items_);
}

Weights WeightColumn::finish() {
  return std::visit([]<class T>(Buffer<T>& all) { return Weights{Array<T>{std::move(all)}}; },
                    items_);
}

Weights narrowed(const Weights& weights) {
  const auto* reals = std::get_if<Array<double>>(&weights);
  if (reals == nullptr || !std::ranges::all_of(*reals, is_whole)) return weights;
  WeightColumn column;
  for (const double weight : *reals) column.push_real(weight);
  return column.finish();
}

WeightSummary summarize(const Weights& weights) {
  return std::visit(
      []<class T>(const Array<T>& all) {
        WeightSummary summary{.typical = trimmed_mean<T>(all)};
        if constexpr (std::is_unsigned_v<T>) {
          summary.total =
              static_cast<double>(std::accumulate(all.begin(), all.end(), std::uint64_t{0}));
          summary.greatest = std::accumulate(all.begin(), all.end(), T{0},
                                             [](T a, T b) { return std::max(a, b); });
        } else {
          for (const T weight : all) {
            summary.total += std::abs(static_cast<double>(weight));
            summary.greatest = std::max(summary.greatest, static_cast<double>(weight));
            summary.least = std::min(summary.least, static_cast<double>(weight));
          }
        }
        return summary;
      },
      weights);
}

}  // namespace blockgraph
