#include "blocks/queries/text/split_words.hpp"

#include <array>
#include <cstdint>
#include <string>

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include "blockgraph/support/error.hpp"

namespace blockgraph {
namespace {

/// By byte: an ASCII letter in lower case, a digit, or zero.
constexpr auto ascii_words = [] {
  std::array<char, 256> table{};
  for (char c = '0'; c <= '9'; ++c) table[c] = c;
  for (char c = 'a'; c <= 'z'; ++c) table[c] = table[c - 'a' + 'A'] = c;
  return table;
}();

void fold(std::string& word) {
  UErrorCode error = U_ZERO_ERROR;
  const auto* apart = icu::Normalizer2::getNFDInstance(error);
  const auto* together = icu::Normalizer2::getNFCInstance(error);
  if (U_FAILURE(error) != 0)
    throw RunError{std::string{"ICU has no tables for Unicode: "} + u_errorName(error)};
  const icu::UnicodeString folded = together->normalize(
      apart->normalize(icu::UnicodeString::fromUTF8(word), error).foldCase(), error);
  word.clear();
  folded.toUTF8String(word);
}

}  // namespace

void split_words(std::string_view text, const std::function<void(std::string_view)>& visit) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  std::string word;
  bool is_ascii = true;
  bool is_unicode = true;
  const auto end_word = [&] {
    if (word.empty()) return;
    if (!is_ascii && is_unicode) fold(word);
    visit(word);
    word.clear();
    is_ascii = is_unicode = true;
  };
  for (std::size_t at = 0; at < text.size();) {
    if (bytes[at] < 0x80) {
      const char letter = ascii_words[bytes[at++]];
      letter != 0 ? word.push_back(letter) : end_word();
      continue;
    }
    const std::size_t start = at;
    UChar32 character = 0;
    // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): inside ICU's macro.
    U8_NEXT(bytes, at, text.size(), character);
    const std::uint32_t classes = U_GC_L_MASK | U_GC_N_MASK | (word.empty() ? 0 : U_GC_M_MASK);
    if (character >= 0 && (U_GET_GC_MASK(character) & classes) == 0) {
      end_word();
      continue;
    }
    word += text.substr(start, at - start);
    is_ascii = false;
    is_unicode &= character >= 0;
  }
  end_word();
}

}  // namespace blockgraph
