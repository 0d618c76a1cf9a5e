// How a program turns its values into the columns and facts of a result.
#pragma once

#include <limits>

#include "blockgraph/graph/table.hpp"
#include "blockgraph/program/held_values.hpp"

namespace blockgraph {

/// The distance of a vertex that nothing reaches.
template <class T>
inline constexpr T unreached =
    std::numeric_limits<T>::has_infinity ? std::numeric_limits<T>::infinity()
                                         : std::numeric_limits<T>::max();

template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_same_v<T, Int128> || std::is_same_v<T, Id> ||
                 std::is_convertible_v<T, std::string_view> || std::is_same_v<T, Cell>;

/// `no_id` is an empty cell.
template <class T>
Cell to_cell(const T& value) {
  static_assert(Scalar<T>, "blockgraph: a cell must be a number, an Id or a string");
  if constexpr (std::is_same_v<T, Cell>) {
    return value;
  } else if constexpr (std::is_same_v<T, Id>) {
    return value == no_id ? Cell{} : Cell{value};
  } else if constexpr (std::is_floating_point_v<T>) {
    return static_cast<double>(value);
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    return std::string{value};
  } else {
    return static_cast<Int128>(value);
  }
}

template <class T>
Cell distance_cell(T distance) {
  return distance == unreached<T> ? Cell{unreached<double>} : to_cell(distance);
}

/// `of` is a pointer to a member of the value, or a function of the value.
template <class Value>
class Report {
 public:
  /// With `sharers`, `values` is this rank's run of them.
  Report(const Names& ids, Array<Value> values, Ranks* sharers = nullptr)
      : held_{std::make_shared<HeldValues<Value>>(
            HeldValues<Value>{values, run_of_values(ids, sharers).first, sharers})},
        table_{.ids = ids} {
    if (sharers == nullptr) table_.typed_values = std::move(values);
  }

  /// By id. In a cluster this and `keep_top` bring every value to every rank; the rest do not.
  std::span<const Value> values() const {
    held_->gather(table_.ids.count);
    return held_->run;
  }

  template <class Of = std::identity>
  void column(std::string name, Of of = {}) {
    table_.columns.push_back({std::move(name), [held = held_, of](Id id) {
                                return to_cell(std::invoke(of, (*held)[id]));
                              }});
  }

  /// A column in which `unreached` shows as `inf`, with how many were reached and the farthest.
  template <class Of = std::identity>
  void distances(std::string name, Of of = {}) {
    column(std::move(name),
           [of](const Value& value) { return distance_cell(std::invoke(of, value)); });
    using Distance = std::remove_cvref_t<std::invoke_result_t<Of, const Value&>>;
    std::size_t reached = 0;
    Distance farthest{};
    for (const Value& value : held_->run) {
      const Distance distance = std::invoke(of, value);
      reached += distance != unreached<Distance> ? 1 : 0;
      farthest = std::max(farthest, distance != unreached<Distance> ? distance : Distance{});
    }
    if (held_->sharers != nullptr) {
      reached = held_->sharers->sum(reached);
      farthest = std::ranges::max(held_->sharers->gather(farthest));
    }
    fact("reached", reached);
    fact("farthest", farthest);
  }

  template <class Of = std::identity>
  void hops(std::string name, Of of = {}) {
    distances(std::move(name), of);
    table_.columns.back().counts_hops = true;
  }

  /// A column of ids that name groups, with how many groups there are and the largest's size.
  template <class Of = std::identity>
  void groups(std::string name, std::string plural, Of of = {}) {
    column(std::move(name), of);
    const std::span<const Value> run = held_->run;
    GroupSizes sizes{held_->sharers};
    // Counting by runs keeps a giant group's counter out of the loop.
    for (std::size_t first = 0, last = 0; first < run.size(); first = last) {
      const Id group = std::invoke(of, run[first]);
      while (last < run.size() && std::invoke(of, run[last]) == group) ++last;
      if (group != no_id) sizes.add(group, static_cast<std::uint32_t>(last - first));
    }
    const auto [count, largest] = sizes.finish();
    fact(std::move(plural), count);
    fact("largest", largest);
  }

  /// Shown in the summary, and under `result` in the report.
  template <class T>
  void fact(std::string name, const T& value) {
    table_.facts.push_back({std::move(name), to_cell(value)});
  }

  /// Writes only the `count` vertices of greatest `of`, greatest first. Ties go to the least id.
  template <class Of = std::identity>
  void keep_top(std::size_t count, Of of = {}) {
    const auto by_id = values();
    std::vector<Id> rows(std::min(count, by_id.size()));
    std::vector<Id> all(by_id.size());
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = id_at(i);
    std::partial_sort_copy(all.begin(), all.end(), rows.begin(), rows.end(), [&](Id a, Id b) {
      const auto x = std::invoke(of, by_id[rank(a)]);
      const auto y = std::invoke(of, by_id[rank(b)]);
      return x != y ? x > y : a < b;
    });
    table_.chosen_rows = std::move(rows);
  }

  /// For a program that stops short of exact: the most that a column's errors add up to.
  void tolerance(double total_error) { table_.tolerance = total_error; }

  const Table& table() const { return table_; }
  /// For a result whose rows are not the graph's vertices.
  void replace_table(Table table) { table_ = std::move(table); }

 private:
  std::shared_ptr<HeldValues<Value>> held_;
  Table table_;
};

}  // namespace blockgraph
