#include "blockgraph/support/buffer.hpp"

#include "blockgraph/support/parallel.hpp"
#include "blockgraph/support/random.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

TEST_CASE("buffers keep their contents while others' pages are freed and taken again") {
  constexpr std::size_t stride = 512;
  std::array<std::size_t, 2> spoilt{};
  parallel_for(spoilt.size(), [&](std::size_t task, unsigned /*thread*/) {
    Random random{task};
    std::array<Buffer<std::uint64_t>, 6> buffers;
    for (int turn = 0; turn < 300; ++turn) {
      const std::size_t which = random.below(buffers.size());
      const auto mark = [&](std::size_t i) { return i << 8 | which << 1 | task; };
      Buffer<std::uint64_t>& buffer = buffers[which];
      if (random.chance(0.6)) buffer = {};
      const std::size_t kept = buffer.size();
      buffer.resize(kept + stride * (1 + random.below(1U << random.below(13))));
      for (std::size_t i = 0; i < kept; i += stride) spoilt[task] += buffer[i] != mark(i) ? 1 : 0;
      for (std::size_t i = kept; i < buffer.size(); i += stride) buffer[i] = mark(i);
    }
  });
  CHECK(spoilt[0] + spoilt[1] == 0);
}

}  // namespace
}  // namespace blockgraph::tests
