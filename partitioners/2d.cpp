// Blogel's 2D partition: the map is cut into slabs by x, and each slab into cells by y, all with
// equal numbers of vertices. Blogel cuts at a sample's quantiles; these are the exact ones.
#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include "blockgraph/io/coordinates.hpp"
#include "blockgraph/partitioner.hpp"
#include "blockgraph/support/parallel.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

struct Place {
  Point point;
  std::uint32_t vertex;
};

Buffer<Point> points_of(const PartitionRequest& request) {
  const Graph& graph = request.graph;
  const PartitionInputs& inputs = request.inputs;
  if (!inputs.coordinates.empty()) return read_coordinates(inputs.coordinates, graph.ids);
  const auto& axes = inputs.axes.empty() ? usual_axes : inputs.axes;
  for (std::size_t i = 0; i + 1 < axes.size(); i += 2) {
    const Attribute* x = find_attribute(graph.vertex_attributes, axes[i]);
    const Attribute* y = find_attribute(graph.vertex_attributes, axes[i + 1]);
    if (x != nullptr && y != nullptr) return coordinates_from(graph, *x, *y);
    if (inputs.axes.empty()) continue;
    const std::string& name = axes[x == nullptr ? i : i + 1];
    throw UsageError{fmt::format(
        "the vertices of {} have no attribute {}. {}", graph.origin.name, quote(name),
        graph.origin.vertex_columns.empty() ? "Give a table of them with --vertices."
                                            : suggestion(name, graph.origin.vertex_columns))};
  }
  throw UsageError{fmt::format(
      "2d needs coordinates, but {} has none. Give a DIMACS .co file with --coordinates, or name "
      "two vertex attributes with --axes X,Y.",
      graph.origin.name)};
}

/// Orders `places` just enough that each of the ascending `cuts` has the lesser ones before it.
template <class Key>
void cut_at(Place* places, std::size_t first, std::size_t last, std::span<const std::size_t> cuts,
            const Key& key) {
  if (cuts.empty()) return;
  const std::size_t middle = cuts.size() / 2;
  std::ranges::nth_element(places + first, places + cuts[middle], places + last, {}, key);
  cut_at(places, first, cuts[middle], cuts.first(middle), key);
  cut_at(places, cuts[middle], last, cuts.subspan(middle + 1), key);
}

Assignment cut_map(const PartitionRequest& request) {
  const Buffer<Point> points = points_of(request);
  const std::size_t count = points.size();
  Buffer<Place> places{count};
  for (std::uint32_t v = 0; v < count; ++v) places[v] = {points[v], v};

  const BlockIndex blocks = block_count(request, true);
  const auto slabs = static_cast<std::size_t>(std::lround(std::sqrt(blocks)));
  const auto first_block = [&](std::size_t slab) { return slab * blocks / slabs; };
  std::vector<std::size_t> starts;
  for (std::size_t block = 0; block <= blocks; ++block) starts.push_back(block * count / blocks);
  std::vector<std::size_t> slab_cuts;
  for (std::size_t slab = 1; slab < slabs; ++slab) slab_cuts.push_back(starts[first_block(slab)]);
  cut_at(places.data(), 0, count, slab_cuts,
         [](const Place& p) { return std::tie(p.point.x, p.point.y, p.vertex); });

  Assignment result{blocks, Buffer<BlockIndex>{count}};
  parallel_for(slabs, [&](std::size_t slab, unsigned /*thread*/) {
    const std::size_t first = first_block(slab);
    const std::size_t last = first_block(slab + 1);
    cut_at(places.data(), starts[first], starts[last], {&starts[first + 1], last - first - 1},
           [](const Place& p) { return std::tie(p.point.y, p.point.x, p.vertex); });
    for (std::size_t block = first; block < last; ++block) {
      for (std::size_t i = starts[block]; i < starts[block + 1]; ++i)
        result.block_of[places[i].vertex] = static_cast<BlockIndex>(block);
    }
  });
  return result;
}

const auto registered =
    register_partitioner({.name = "2d",
                          .summary = "rectangles of a map, from coordinates, as in Blogel",
                          .assign = cut_map,
                          .reads_coordinates = true,
                          .attributes = usual_axes});

}  // namespace
}  // namespace blockgraph
