#include "blockgraph/support/bytes.hpp"

#include "blockgraph/support/words.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

struct Nested {
  std::string name;
  std::vector<std::vector<int>> rows;
  std::pair<double, std::string> pair;
  friend bool operator==(const Nested&, const Nested&) = default;
};

static_assert(Encodable<Nested> && !Encodable<int*> && !Encodable<std::unique_ptr<int>>);

TEST_CASE("structs of strings and vectors come back as they went, and no prefix decodes") {
  const Nested value{"name", {{1, 2}, {}, {3}}, {0.5, std::string{"a\0b", 3}}};
  Bytes bytes;
  encode(bytes, value);
  CHECK(Decoder{bytes}.read<Nested>() == value);
  for (std::size_t cut = 0; cut < bytes.size(); ++cut) {
    CHECK_THROWS_AS(Decoder({bytes.data(), cut}).read<Nested>(), RunError);
  }
}

TEST_CASE("a buffer keeps its items as it grows from the heap onto mapped pages") {
  Buffer<std::uint32_t> numbers;
  for (std::uint32_t i = 0; i < 2'000'000; ++i) numbers.push_back(i);
  std::uint32_t next = 0;
  CHECK(std::ranges::all_of(numbers, [&](std::uint32_t number) { return number == next++; }));
}

TEST_CASE("numbers are decimal, finite and whole texts") {
  CHECK(parse_integer("010") == 10);
  CHECK(parse_real("+1.5e2") == 150);
  for (const char* bad : {"", "nan", "inf", "1e999", "1x", "+-1", "0x10"})
    CHECK_FALSE(parse_real(bad));
  CHECK(parse_size("1.5 GB") == 1.5e9);
}

TEST_CASE("quoted text cannot drive a terminal") { CHECK(quote("a\x1b[2J") == "'a\\x1b[2J'"); }

}  // namespace
}  // namespace blockgraph::tests
