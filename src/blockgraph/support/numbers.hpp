// Reading numbers from text. Each function takes the whole text or nothing.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include <boost/endian/conversion.hpp>

namespace blockgraph {

__extension__ using Int128 = __int128;

/// Decimal, with an optional sign: `010` is ten.
std::optional<std::int64_t> parse_integer(std::string_view text);

/// Finite numbers only.
std::optional<double> parse_real(std::string_view text);

/// true, false, yes, no, on or off, in any case.
std::optional<bool> parse_boolean(std::string_view text);

/// A number of bytes, with an optional K, M, G or T (powers of 1,000) and an optional B.
std::optional<double> parse_size(std::string_view text);

/// Plain numbers lie below this.
inline constexpr std::uint32_t not_plain = std::uint32_t{1} << 31;

/// The value of digits written with no sign or leading zero, or else `not_plain`.
inline std::uint32_t plain_number(std::string_view text) {
  if (text.empty() || text.size() > 10 || (text[0] == '0' && text.size() > 1)) return not_plain;
  std::uint64_t value = 0;
  const std::size_t in_word = text.size() < 4 ? 0 : std::min<std::size_t>(text.size(), 8);
  if (in_word > 0) {
    // Four to eight digits at once: a loop over them would mispredict its end.
    const auto four_at = [&](std::size_t i) {
      return boost::endian::load_little_u32(
                 reinterpret_cast<const unsigned char*>(text.data() + i)) ^
             std::uint64_t{0x30303030};
    };
    value = four_at(0) << (64 - 8 * in_word) | four_at(in_word - 4) << 32;
    if (((value | (value + 0x7676767676767676)) & 0x8080808080808080) != 0) return not_plain;
    value = (value * 10 + (value >> 8)) & 0x00ff00ff00ff00ff;
    value = (value * 100 + (value >> 16)) & 0x0000ffff0000ffff;
    value = (value * 10000 + (value >> 32)) & 0xffffffff;
  }
  for (const char c : text.substr(in_word)) {
    const auto digit = static_cast<unsigned char>(c - '0');
    if (digit > 9) return not_plain;
    value = value * 10 + digit;
  }
  return value < not_plain ? static_cast<std::uint32_t>(value) : not_plain;
}

/// Whether the text is an integer of any length, in its one shortest spelling.
bool is_canonical_integer(std::string_view text);

}  // namespace blockgraph
