#include "blockgraph/support/numbers.hpp"

#include <charconv>
#include <cmath>
#include <string>

#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

template <class Number>
std::optional<Number> parse(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace

std::optional<std::int64_t> parse_integer(std::string_view text) {
  return parse<std::int64_t>(text);
}

std::optional<double> parse_real(std::string_view text) {
  const auto value = parse<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<bool> parse_boolean(std::string_view text) {
  const std::string word = lowercase(text);
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  return std::nullopt;
}

std::optional<double> parse_size(std::string_view text) {
  std::string size = lowercase(text);
  if (size.ends_with('b')) size.pop_back();
  const std::size_t unit =
      size.empty() ? std::string_view::npos : std::string_view{"kmgt"}.find(size.back());
  double scale = 1;
  if (unit != std::string_view::npos) {
    size.pop_back();
    scale = std::pow(1000.0, static_cast<double>(unit + 1));
  }
  const auto number = parse_real(trimmed(size));
  if (!number || *number <= 0) return std::nullopt;
  return *number * scale;
}

bool is_canonical_integer(std::string_view text) {
  if (text == "0") return true;
  if (text.starts_with('-')) text.remove_prefix(1);
  return !text.empty() && text[0] != '0' &&
         text.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace blockgraph
