#include "blockgraph/graph/table.hpp"

#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

template <class Named>
const Named& named(const std::vector<Named>& all, std::string_view name, std::string_view kind) {
  std::vector<std::string> names;
  for (const Named& one : all) {
    if (name.empty() || one.name == name) return one;
    names.push_back(one.name);
  }
  throw UsageError{
      fmt::format("the result has no {} {}. {}", kind, quote(name), suggestion(name, names))};
}

/// Compares cells in turn, spending one allowance on the differences between reals.
class Comparison {
 public:
  explicit Comparison(double allowance) : allowance_{allowance} {}

  bool agree(const Cell& a, const Cell& b) {
    if (a == b) return true;
    if (!std::holds_alternative<double>(a) || !std::holds_alternative<double>(b)) return false;
    const double x = std::get<double>(a);
    const double y = std::get<double>(b);
    if (!std::isfinite(x) || !std::isfinite(y)) return std::isnan(x) && std::isnan(y);
    const double gap = std::abs(x - y);
    return gap <= 1e-9 * std::abs(x) || (allowance_ -= gap) >= 0;
  }

 private:
  double allowance_;
};

}  // namespace

const Column& Table::column(std::string_view name) const { return named(columns, name, "column"); }

const Cell& Table::fact(std::string_view name) const { return named(facts, name, "fact").value; }

Cell Table::at(std::string_view vertex, std::string_view column) const {
  const auto found = ids.find(vertex);
  if (!found) throw UsageError{"the graph has no vertex " + quote(vertex)};
  return this->column(column).cell(id_at(*found));
}

std::string Table::text(std::string_view vertex, std::string_view column) const {
  return cell_text(at(vertex, column), ids);
}

double Table::number(std::string_view vertex, std::string_view column) const {
  return cell_number(at(vertex, column));
}

void append_cell(Buffer<char>& out, const Cell& cell, const Names& ids) {
  const auto append_number = [&](auto number) {
    constexpr std::size_t longest = 32;
    char* first = out.extend(longest);
    const char* last = std::to_chars(first, first + longest, number).ptr;
    out.resize(static_cast<std::size_t>(last - out.data()));
  };
  if (const auto* id = std::get_if<Id>(&cell)) {
    Names::Digits digits;
    out.append(ids.view(rank(*id), digits));
  } else if (const auto* integer = std::get_if<Int128>(&cell)) {
    if (const auto narrow = static_cast<std::int64_t>(*integer); narrow == *integer) {
      append_number(narrow);
    } else {
      out.append(fmt::format("{}", *integer));
    }
  } else if (const auto* real = std::get_if<double>(&cell)) {
    append_number(*real);
  } else if (const auto* text = std::get_if<std::string>(&cell)) {
    out.append(*text);
  }
}

std::string cell_text(const Cell& cell, const Names& ids) {
  Buffer<char> text;
  append_cell(text, cell, ids);
  return {text.begin(), text.end()};
}

double cell_number(const Cell& cell) {
  if (const auto* integer = std::get_if<Int128>(&cell)) return static_cast<double>(*integer);
  const auto* real = std::get_if<double>(&cell);
  return real != nullptr ? *real : std::nan("");
}

std::optional<std::string> first_difference(const Table& expected, const Table& found) {
  const double allowance = expected.tolerance + found.tolerance;
  const auto contrast = [&](const Cell& wanted, const Cell& got) {
    return fmt::format("{} instead of {}", quote(cell_text(got, found.ids)),
                       quote(cell_text(wanted, found.ids)));
  };
  if (!expected.columns.empty() && expected.ids.count != found.ids.count)
    return fmt::format("it has {} rows instead of {}", found.ids.count, expected.ids.count);
  for (const Column& column : expected.columns) {
    const Column& other = found.column(column.name);
    Comparison comparison{allowance};
    for (std::uint32_t i = 0; i < found.ids.count; ++i) {
      const Cell wanted = column.cell(id_at(i));
      if (const Cell got = other.cell(id_at(i)); !comparison.agree(wanted, got)) {
        return fmt::format("vertex {} has {} {}", quote(found.ids.text(i)), column.name,
                           contrast(wanted, got));
      }
    }
  }
  for (const Fact& fact : expected.facts) {
    if (const Cell& got = found.fact(fact.name); !Comparison{allowance}.agree(fact.value, got)) {
      return fmt::format("{} is {}", fact.name, contrast(fact.value, got));
    }
  }
  return std::nullopt;
}

}  // namespace blockgraph
