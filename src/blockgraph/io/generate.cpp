#include "blockgraph/io/generate.hpp"

#include <fmt/core.h>

#include "blockgraph/graph/grouping.hpp"
#include "blockgraph/graph/number_set.hpp"
#include "blockgraph/io/budget.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/progress.hpp"
#include "blockgraph/support/random.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

struct Draft {
  std::uint32_t from;
  std::uint32_t to;
  std::uint32_t weight;
};

using Drafts = Buffer<Draft>;

/// Calls `make(index, random, out)` for each index, each with a random stream of its own.
template <class Make>
Drafts draft_each(std::size_t count, std::uint64_t seed, const Make& make) {
  constexpr std::size_t stride = 1 << 14;
  std::vector<Drafts> parts((count + stride - 1) / stride);
  const ProgressPhase phase{"generating", parts.size()};
  parallel_for(parts.size(), [&](std::size_t part, unsigned /*thread*/) {
    Drafts drafts;
    for (std::size_t i = part * stride; i < std::min(count, (part + 1) * stride); ++i) {
      Random random{seed, i + 1};
      make(static_cast<std::uint32_t>(i), random, drafts);
    }
    parts[part] = std::move(drafts);
    ++progress().done;
  });
  Drafts all;
  for (Drafts& part : parts) all.append(std::exchange(part, {}));
  return all;
}

std::uint32_t byte_weight(Random& random) { return 1 + random.below(255); }

Buffer<std::uint32_t> shuffled_ids(std::size_t count, Random& random) {
  Buffer<std::uint32_t> ids{count};
  std::ranges::iota(ids, 0);
  random.shuffle(ids);
  return ids;
}

Drafts road(unsigned scale, std::uint64_t seed) {
  const std::uint32_t width = 1U << (scale - scale / 2);
  const std::uint32_t height = 1U << scale / 2;
  const std::uint32_t tile = std::min(32U, height);
  const auto id = [&](std::uint32_t x, std::uint32_t y) {
    return ((y / tile) * (width / tile) + x / tile) * tile * tile + (y % tile) * tile + x % tile;
  };
  return draft_each(
      std::size_t{1} << scale, seed, [&](std::uint32_t i, Random& random, Drafts& out) {
        const std::uint32_t x = i % width;
        const std::uint32_t y = i / width;
        const auto street = [&](std::uint32_t to, bool arterial) {
          if (!arterial && random.chance(0.392)) return;
          const double length = 800 * std::exp(0.6 * random.normal()) / (arterial ? 3 : 1);
          out.push_back({id(x, y), to, 1 + static_cast<std::uint32_t>(length)});
        };
        if (x + 1 < width) street(id(x + 1, y), y % 32 == 0);
        if (y + 1 < height) street(id(x, y + 1), x % 32 == 0);
      });
}

Drafts mesh(unsigned scale, std::uint64_t seed) {
  const std::uint32_t width = 1U << (scale - scale / 2);
  const std::uint32_t count = 1U << scale;
  return draft_each(count, seed, [&](std::uint32_t i, Random& random, Drafts& out) {
    const bool right = (i + 1) % width != 0;
    const bool below = i + width < count;
    if (right) out.push_back({i, i + 1, byte_weight(random)});
    if (below) out.push_back({i, i + width, byte_weight(random)});
    if (!right || !below) return;
    const std::uint32_t lean = random.below(2);
    out.push_back({i + lean, i + width + 1 - lean, byte_weight(random)});
  });
}

/// Degrees and community sizes follow power laws. A vertex has one stub for each edge that it
/// starts, and an edge ends at a random stub: three times in four, one of its own community.
Drafts social(unsigned scale, std::uint64_t seed) {
  const std::uint32_t count = 1U << scale;
  Random random{seed};
  const auto power_law = [&](double least, double exponent, double most) {
    return static_cast<std::uint32_t>(
        std::min(most, least * std::pow(1 - random.unit(), 1 / (1 - exponent))));
  };
  const auto ids = shuffled_ids(count, random);
  Buffer<std::uint32_t> stubs;
  std::vector<std::uint32_t> community_starts{0};
  for (std::uint32_t v = 0; v < count;) {
    for (const std::uint32_t end = std::min(count, v + power_law(50, 1.7, 20000)); v < end; ++v) {
      stubs.resize(stubs.size() + power_law(2.5, 2.35, 8 * std::sqrt(count)), ids[v]);
    }
    community_starts.push_back(static_cast<std::uint32_t>(stubs.size()));
  }
  return draft_each(stubs.size(), seed, [&](std::uint32_t stub, Random& own, Drafts& out) {
    const auto end = std::ranges::upper_bound(community_starts, stub);
    const std::uint32_t other =
        own.chance(0.75) ? end[-1] + own.below(end[0] - end[-1]) : own.below(stubs.size());
    out.push_back({stubs[stub], stubs[other], byte_weight(own)});
  });
}

/// Graph500: sixteen edges for each vertex, by quadrants of chance 0.57, 0.19, 0.19 and 0.05.
Drafts kron(unsigned scale, std::uint64_t seed) {
  Random random{seed};
  const auto ids = shuffled_ids(std::size_t{1} << scale, random);
  return draft_each(std::size_t{16} << scale, seed,
                    [&](std::uint32_t /*i*/, Random& own, Drafts& out) {
                      std::uint32_t from = 0;
                      std::uint32_t to = 0;
                      for (unsigned bit = 0; bit < scale; ++bit) {
                        const std::uint32_t draw = own.below(100);
                        from = 2 * from + (draw >= 76 ? 1 : 0);
                        to = 2 * to + (draw - 57 < 19 ? 1 : 0) + (draw >= 95 ? 1 : 0);
                      }
                      out.push_back({ids[from], ids[to], byte_weight(own)});
                    });
}

/// The Pregel paper's out-degrees: log-normal with mu 4 and sigma 1.3, a mean of 127.
Drafts lognormal(unsigned scale, std::uint64_t seed) {
  const std::uint32_t count = 1U << scale;
  return draft_each(count, seed, [&](std::uint32_t v, Random& random, Drafts& out) {
    const double degree = std::min<double>(count, std::round(std::exp(4 + 1.3 * random.normal())));
    for (std::uint32_t i = 0; i < degree; ++i)
      out.push_back({v, random.below(count), byte_weight(random)});
  });
}

struct Family {
  const char* name;
  Drafts (*draft)(unsigned, std::uint64_t);
  double edges_per_vertex;
  Direction direction = Direction::undirected;
};

constexpr std::array families{Family{"road", road, 1.3}, Family{"mesh", mesh, 3},
                              Family{"social", social, 9}, Family{"kron", kron, 16},
                              Family{"lognormal", lognormal, 130, Direction::directed}};

/// Sorts the drafts, and drops loops, repeats and isolated vertices.
Graph tidied(Drafts drafts, std::size_t vertices, Direction direction) {
  auto lists = group<std::uint64_t>(vertices, drafts.size(), [&](std::size_t i, auto&& emit) {
    auto [from, to, weight] = drafts[i];
    if (direction == Direction::undirected && from > to) std::swap(from, to);
    if (from != to) emit(from, std::uint64_t{to} << 32 | weight);
  });
  drafts = {};
  // Of repeats the first drafted stays, so that weights keep their distribution.
  parallel_each(vertices, [&](std::size_t v) {
    std::ranges::stable_sort(lists[v], {}, [](std::uint64_t entry) { return entry >> 32; });
  });
  Buffer<std::uint32_t> from;
  Buffer<std::uint32_t> to;
  Buffer<std::uint32_t> weights;
  for (std::uint32_t v = 0; v < vertices; ++v) {
    for (const std::uint64_t entry : lists[v]) {
      if (!from.empty() && from.back() == v && to.back() == entry >> 32) continue;
      from.push_back(v);
      to.push_back(static_cast<std::uint32_t>(entry >> 32));
      weights.push_back(static_cast<std::uint32_t>(entry));
    }
  }
  const NumberSet present{{from, to}};
  const auto renumbered = [&](const Buffer<std::uint32_t>& ends) {
    Buffer<Id> ids{ends.size()};
    parallel_each(ends.size(), [&](std::size_t i) { ids[i] = id_at(present.rank(ends[i])); });
    return ids;
  };
  return {.ids = {.count = present.names().count},
          .sources = renumbered(from),
          .targets = renumbered(to),
          .weight_name = "weight",
          .weights = Array<std::uint32_t>{std::move(weights)},
          .direction = direction};
}

}  // namespace

std::vector<std::string> family_names() {
  std::vector<std::string> names;
  for (const Family& family : families) names.emplace_back(family.name);
  return names;
}

Graph generate(const Recipe& recipe) {
  const auto* family =
      std::ranges::find_if(families, [&](const Family& one) { return one.name == recipe.family; });
  if (family == families.end()) {
    throw UsageError{fmt::format("unknown family {}. {}", quote(recipe.family),
                                 suggestion(recipe.family, family_names()))};
  }
  if (recipe.scale < 1 || recipe.scale > largest_scale) {
    throw UsageError{
        fmt::format("the scale must be from 1 to {}, not {}", largest_scale, recipe.scale)};
  }
  const std::string name =
      fmt::format("{} at scale {} with seed {}", recipe.family, recipe.scale, recipe.seed);
  const std::size_t vertices = std::size_t{1} << recipe.scale;
  Budget{{}}.check(
      {static_cast<double>(vertices), static_cast<double>(vertices) * family->edges_per_vertex},
      name + " has about");
  Graph graph = tidied(family->draft(recipe.scale, recipe.seed), vertices, family->direction);
  graph.origin = {
      .name = name, .direction_reason = "it was generated so", .edge_columns = {"weight"}};
  return graph;
}

}  // namespace blockgraph
