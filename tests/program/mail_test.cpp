#include <map>

#include "blockgraph/program/mail_codec.hpp"
#include "blockgraph/support/random.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

TEST_CASE("combined letters cross the wire unchanged, in the smallest form") {
  LetterIndex index;
  constexpr Vertex vertices = 100'000;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Random random{seed};
    const std::uint32_t width = std::array{1U, 50U, 3000U, vertices - 7}[seed % 4];
    Letters<std::uint32_t> letters;
    std::map<Vertex, std::uint32_t> expected;
    for (std::uint32_t left = 1 + random.below(seed % 3 == 0 ? 20 : 5000); left > 0; --left) {
      letters.push_back({7 + random.below(width), random.below(100)});
      expected[letters.back().vertex] += letters.back().message;
    }
    combine_letters<std::uint32_t>(letters, index.covering(vertices), std::plus<>{});
    Bytes bytes;
    encode_letters<std::uint32_t>(bytes, letters, true, index.covering(vertices));
    const std::size_t naming =
        expected.size() == width
            ? 0
            : std::min<std::size_t>(width / 8 + 8, expected.size() * (width > 65536 ? 4 : 2));
    CHECK(bytes.size() <= 13 + naming + 4 * expected.size());

    Letters<std::uint32_t> arrived;
    Decoder in{bytes};
    decode_letters<std::uint32_t>(in, vertices, arrived);
    std::map<Vertex, std::uint32_t> found;
    for (const auto& [v, message] : arrived) found.emplace(v, message);
    CHECK((in.done() && arrived.size() == expected.size() && found == expected));
    Decoder again{bytes};
    CHECK_THROWS_AS(decode_letters<std::uint32_t>(again, 7, arrived), RunError);
  }
}

}  // namespace
}  // namespace blockgraph::tests
