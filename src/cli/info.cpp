#include <bit>
#include <cmath>

#include <fmt/format.h>

#include "blockgraph/io/store.hpp"
#include "blockgraph/support/words.hpp"
#include "cli/commands.hpp"
#include "cli/summary.hpp"
#include "cli/terminal.hpp"

namespace blockgraph::cli {
namespace {

std::string ids_line(const Names& ids) {
  if (ids.count == 0) return {};
  return line("ids", fmt::format("{}, from {} to {}", ids.all_integers ? "integers" : "text",
                                 quote(ids.text(0)), quote(ids.text(ids.count - 1))));
}

std::string weights_line(const Graph& graph) {
  if (!graph.weighted() || graph.sources.empty()) return line("weights", "none");
  double least = infinity;
  double greatest = -infinity;
  std::size_t missing = 0;
  for (std::size_t row = 0; row < graph.sources.size(); ++row) {
    const double weight = weight_at(graph.weights, row);
    missing += std::isnan(weight) ? 1 : 0;
    least = std::fmin(least, weight);
    greatest = std::fmax(greatest, weight);
  }
  return line("weights",
              fmt::format("{}{}{}", quote(graph.weight_name),
                          least <= greatest ? fmt::format(", from {} to {}", least, greatest) : "",
                          missing > 0 ? fmt::format("; missing or not a number in {}",
                                                    counted(missing, "row"))
                                      : ""));
}

std::string columns_line(std::string_view label, const std::vector<std::string>& names) {
  return names.empty() ? ""
                       : line("attributes",
                              printable(fmt::format("of {}: {}", label, fmt::join(names, ", "))));
}

/// Buckets double in width: 0, 1, 2 to 3, 4 to 7, and so on.
std::string degree_lines(const Graph& graph) {
  if (graph.vertex_count() == 0) return {};
  Buffer<std::uint32_t> degrees{graph.vertex_count(), 0};
  std::size_t loops = 0;
  for (std::size_t row = 0; row < graph.edge_count(); ++row) {
    ++degrees[rank(graph.sources[row])];
    ++degrees[rank(graph.targets[row])];
    loops += graph.sources[row] == graph.targets[row] ? 1 : 0;
  }
  const auto [least, greatest] = std::ranges::minmax(degrees);
  std::vector<std::size_t> buckets(std::bit_width(greatest) + 1);
  for (const auto degree : degrees) ++buckets[std::bit_width(degree)];

  std::string text = line("loops", with_commas(loops));
  text +=
      line("degrees",
           fmt::format("least {}, mean {:.2f}, greatest {}{}", least,
                       2.0 * static_cast<double>(graph.edge_count()) / graph.vertex_count(),
                       with_commas(greatest), graph.directed() ? " (in and out together)" : ""));
  const std::size_t tallest = std::ranges::max(buckets);
  for (std::size_t bucket = std::bit_width(least); bucket < buckets.size(); ++bucket) {
    const std::uint64_t end = std::uint64_t{1} << bucket;
    text +=
        fmt::format("{:>20} {:>13}  {}\n",
                    bucket < 2 ? std::to_string(bucket) : fmt::format("{}-{}", end / 2, end - 1),
                    with_commas(buckets[bucket]),
                    std::string((buckets[bucket] * 40 + tallest - 1) / tallest, '#'));
  }
  return text;
}

std::string store_lines(const BlockGraph& store) {
  return partition_line(store) +
         line("", fmt::format("{}, {}; imbalance (the largest block over the mean) {:.3f} in "
                              "vertices and {:.3f} in edges",
                              counted(store.quality.cut_edges, "cut edge"),
                              counted(store.quality.ghosts, "ghost"), store.vertex_imbalance(),
                              store.edge_imbalance())) +
         line("checksums", "all sound");
}

void info(const Invocation& invocation) {
  if (invocation.operands.empty()) throw UsageError{"name a graph: `blockgraph info edges.csv`."};
  const GraphSource source = job_of(invocation, invocation.operands).graph;
  const Graph graph = load(source);
  std::string text = graph_lines(graph);
  for (const std::string& detected : graph.origin.detected)
    text += line("detected", printable(detected));
  text += ids_line(graph.ids) + weights_line(graph) +
          columns_line("edges", graph.origin.edge_columns) +
          columns_line("vertices", graph.origin.vertex_columns) + degree_lines(graph);
  if (is_store(source)) {
    BlockGraph store = open_store(source.paths[0]);
    check_whole_store(store);
    provide(store, {.vertex_cut = true});
    text += store_lines(store);
  }
  say("");
  fmt::print("{}", text);
}

const auto info_command =
    add_command({30,
                 "info",
                 info,
                 "Show a graph's size, direction and degrees, and what was detected",
                 "GRAPH...",
                 "blockgraph info edges.csv",
                 {"graph."}});

}  // namespace
}  // namespace blockgraph::cli
