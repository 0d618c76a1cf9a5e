// METIS 5.1 replaces the process's signal handlers, reseeds rand(), prints to standard output and
// trusts its input. So it runs in a helper process, on a graph that is made safe for it here.
#include "partitioners/multilevel/call_metis.hpp"

#include <cerrno>

#include <fcntl.h>
#include <fmt/core.h>
#include <metis.h>
#include <poll.h>
#include <unistd.h>

#include "blockgraph/support/child.hpp"
#include "blockgraph/support/error.hpp"

namespace blockgraph {
namespace {

/// METIS counts arcs, and sums weights, in 32-bit integers that it also doubles.
constexpr std::uint64_t metis_limit = std::uint64_t{1} << 30;

/// Weights of at least one whose sum is within METIS's limit.
Buffer<idx_t> scaled(const Buffer<std::uint32_t>& weights) {
  const std::uint64_t total = std::accumulate(weights.begin(), weights.end(), std::uint64_t{0});
  const std::uint64_t divisor = total / (metis_limit - weights.size()) + 1;
  Buffer<idx_t> result;
  for (const std::uint32_t weight : weights)
    result.push_back(static_cast<idx_t>(std::max<std::uint64_t>(1, weight / divisor)));
  return result;
}

bool run_metis(const Level& level, BlockIndex blocks, std::uint64_t seed, idx_t* parts) {
  auto vertices = static_cast<idx_t>(level.size());
  auto part_count = static_cast<idx_t>(blocks);
  idx_t constraints = level.total_weight().arcs > 0 ? 2 : 1;
  idx_t cut = 0;
  std::array<idx_t, METIS_NOPTIONS> options{};
  METIS_SetDefaultOptions(options.data());
  options[METIS_OPTION_SEED] = static_cast<idx_t>(seed % INT32_MAX);
  Buffer<std::uint32_t> loads;
  for (const Load load : level.weights) {
    loads.push_back(load.vertices);
    if (constraints == 2) loads.push_back(load.arcs);
  }
  auto weights = scaled(loads);
  auto arc_weights = scaled(level.arc_weights);
  // This process has its own copy of the arrays, so METIS may do with them as it likes.
  const auto as_idx = [](const Buffer<std::uint32_t>& items) {
    return reinterpret_cast<idx_t*>(const_cast<std::uint32_t*>(items.data()));
  };
  return METIS_PartGraphKway(&vertices, &constraints, as_idx(level.offsets), as_idx(level.targets),
                             weights.data(), nullptr, arc_weights.data(), &part_count, nullptr,
                             nullptr, options.data(), &cut, parts) == METIS_OK;
}

/// For too few vertices to a block, where METIS leaves blocks empty: equal runs of a traversal.
Labels split_a_traversal(const Level& level, BlockIndex blocks) {
  Labels labels{level.size(), blocks};
  std::vector<std::uint32_t> order;
  const auto visit = [&](std::uint32_t v, std::uint32_t /*weight*/) {
    if (labels[v] != blocks) return;
    labels[v] =
        static_cast<BlockIndex>(order.size() * std::min(blocks, level.size()) / level.size());
    order.push_back(v);
  };
  for (std::uint32_t seed = 0, next = 0; seed < level.size(); ++seed) {
    for (visit(seed, 0); next < order.size(); ++next) level.each_arc(order[next], visit);
  }
  return labels;
}

[[noreturn]] void give_up(const std::string& problem) {
  throw RunError{fmt::format("METIS {}. Try fewer blocks, or --partitioner range.", problem)};
}

void wait_for(Child& helper, const Level& level, BlockIndex blocks) {
  // About a hundred times what METIS needs. Seconds are counted so that a suspended job survives.
  const std::size_t seconds = 60 + (level.targets.size() + level.size()) / 10'000 + blocks / 10;
  pollfd pipe{helper.pipe().number(), POLLIN, 0};
  for (std::size_t waited = 0; TEMP_FAILURE_RETRY(poll(&pipe, 1, 1000)) == 0;) {
    if (++waited == seconds) give_up(fmt::format("did not finish in {} seconds", seconds));
  }
  if (const auto failure = helper.failure()) give_up(*failure + ", perhaps for lack of memory");
}

}  // namespace

Labels call_metis(const Level& level, BlockIndex blocks, std::uint64_t seed) {
  static_assert(sizeof(idx_t) == sizeof(std::uint32_t));
  if (blocks == 1 || level.size() < std::uint64_t{4} * blocks || level.targets.empty()) {
    return split_a_traversal(level, blocks);
  }
  if (std::max(level.targets.size(), std::size_t{2} * level.size()) >= metis_limit) {
    give_up("cannot take a graph of over 2^29 edges");
  }
  if (level.arc_weights.empty()) return call_metis(without_parallels(level), blocks, seed);
  const SharedMemory shared{level.size() * sizeof(idx_t)};
  const std::span parts{static_cast<idx_t*>(shared.data()), level.size()};
  // A host that ignores SIGCHLD learns no exit status, so a failure must show in the answer too.
  std::ranges::fill(parts, -1);
  Child helper{[&](const Descriptor& /*pipe*/) {
    const Descriptor nowhere{open("/dev/null", O_WRONLY)};
    dup2(nowhere.number(), STDOUT_FILENO);
    dup2(nowhere.number(), STDERR_FILENO);
    if (!run_metis(level, blocks, seed, parts.data())) _exit(1);
  }};
  wait_for(helper, level, blocks);

  Labels labels;
  for (const idx_t part : parts) {
    if (part < 0) give_up("left a vertex without a block");
    if (std::cmp_greater_equal(part, blocks)) give_up("gave a block that does not exist");
    labels.push_back(static_cast<BlockIndex>(part));
  }
  return labels;
}

}  // namespace blockgraph
