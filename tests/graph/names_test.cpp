#include <set>

#include "blockgraph/graph/builder.hpp"
#include "blockgraph/support/random.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

Names names_of(const std::vector<std::string>& texts) {
  GraphBuilder builder{Direction::directed};
  for (const std::string& text : texts) builder.add_vertex(text);
  return builder.build().ids;
}

TEST_CASE("ids sort by value when all are integers, and by bytes otherwise") {
  CHECK(ids_text(names_of({"10", "9", "-3", "18446744073709551616", "2147483648", "-20"})) ==
        "-20 -3 9 10 2147483648 18446744073709551616");
  CHECK(ids_text(names_of({"10", "9", "x"})) == "10 9 x");
  CHECK(ids_text(names_of({"7", "007", "7"})) == "007 7");
  CHECK_FALSE(names_of({"7"}).find("07"));
}

TEST_CASE("random ids of every kind get the ranks that a sorted set gives them") {
  const std::vector<std::function<std::string(Random&)>> kinds{
      [](Random& r) { return std::to_string(r.below(50'000)); },
      [](Random& r) { return std::to_string(r.below(not_plain)); },
      [](Random& r) { return std::to_string(static_cast<std::int64_t>(r.bits())); },
      [](Random& r) {
        return std::to_string(1 + r.below(9)) + std::string(27 + r.below(4), '3') +
               std::to_string(r.below(99));
      },
      [](Random& r) {
        return "https://example.org/" + std::string(r.below(30), 'p') +
               std::to_string(r.below(9000));
      }};
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    Random random{kind};
    std::vector<std::string> texts(40'000);
    std::ranges::generate(texts, [&] { return kinds[kind](random); });
    const Names names = names_of(texts);
    const std::set<std::string> distinct{texts.begin(), texts.end()};
    texts.assign(distinct.begin(), distinct.end());
    if (kind < 4)
      std::ranges::stable_sort(texts, {}, [](const std::string& text) { return text.size(); });
    if (kind == 2)
      std::ranges::sort(texts, {}, [](const std::string& text) { return std::stoll(text); });
    REQUIRE(names.count == texts.size());
    std::uint32_t next = 0;
    CHECK(std::ranges::all_of(texts, [&](const std::string& text) {
      const auto place = next++;
      return names.text(place) == text && names.find(text) == place;
    }));
  }
}

}  // namespace
}  // namespace blockgraph::tests
