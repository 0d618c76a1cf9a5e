#pragma once

#include <cstdint>

#include <boost/endian/conversion.hpp>

namespace blockgraph {

/// Packs 64 bytes, each zero or one, into a word. The first is its lowest bit.
inline std::uint64_t as_bits(const std::uint8_t* flags) {
  constexpr std::uint64_t gather_low_bits = 0x0102040810204080;
  std::uint64_t bits = 0;
  for (unsigned first = 0; first < 64; first += 8)
    bits |= (boost::endian::load_little_u64(flags + first) * gather_low_bits >> 56) << first;
  return bits;
}

}  // namespace blockgraph
