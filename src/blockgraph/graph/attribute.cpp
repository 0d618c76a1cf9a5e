#include "blockgraph/graph/attribute.hpp"

#include "blockgraph/graph/name_pool.hpp"
#include "blockgraph/graph/weights.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {

std::string Attribute::text(std::size_t row) const {
  return codes[row] == absent ? std::string{} : values.text(codes[row]);
}

double Attribute::number(std::size_t row) const {
  if (codes[row] == absent) return WeightColumn::missing;
  return parse_real(numeral(codes[row])).value_or(WeightColumn::missing);
}

std::string Attribute::numeral(std::uint32_t code) const {
  const std::string text{trimmed(values.text(code))};
  return decimal_mark == ',' ? with_decimal_point(text) : text;
}

const Attribute* find_attribute(const std::vector<Attribute>& attributes, std::string_view name) {
  const auto found = std::ranges::find_if(
      attributes, [&](const Attribute& attribute) { return same_letters(attribute.name, name); });
  return found == attributes.end() ? nullptr : &*found;
}

std::string with_decimal_point(std::string_view text) {
  std::string numeral{text};
  for (char& c : numeral) {
    if (c == ',' || c == '.') c = c == ',' ? '.' : ',';
  }
  return numeral;
}

}  // namespace blockgraph
