#include "blockgraph/job/export.hpp"

#include <fmt/format.h>

#include "blockgraph/io/output_path.hpp"
#include "blockgraph/io/write_table.hpp"
#include "partitioners/multilevel/level.hpp"

namespace blockgraph {
namespace {

void write_level(Level level, Balance balance, OutputFile& file) {
  if (balance == Balance::metis) choose_constraints(level);
  const bool by_vertices = balance == Balance::both || balance == Balance::metis;
  const bool by_arcs =
      balance != Balance::vertices && (!by_vertices || level.total_weight().arcs > 0);
  const bool has_parallels =
      std::ranges::any_of(level.arc_weights, [](auto edges) { return edges > 1; });
  std::string header = fmt::format("{} {}", level.size(), level.targets.size() / 2);
  if (has_parallels || balance != Balance::vertices)
    header += fmt::format(" 0{:d}{:d}{}", balance != Balance::vertices, has_parallels,
                          by_vertices && by_arcs ? " 2" : "");
  file.write(header + "\n");
  file.write_rows(level.size(), [&](std::size_t v, Buffer<char>& out) {
    const std::size_t start = out.size();
    const auto add = [&](std::uint64_t number) {
      if (out.size() > start) out.push_back(' ');
      const fmt::format_int digits{number};
      out.append({digits.data(), digits.size()});
    };
    if (by_vertices) add(level.weights[v].vertices);
    if (by_arcs) add(level.weights[v].arcs);
    level.each_arc(static_cast<std::uint32_t>(v), [&](std::uint32_t u, std::uint32_t edges) {
      add(u + 1);
      if (has_parallels) add(edges);
    });
    out.push_back('\n');
  });
}

}  // namespace

Graph export_metis(const GraphSource& source, const ExportOptions& options) {
  Paths taken = files_to_read(source.paths, source.options.read);
  if (options.output == "-" && options.id_map == "-")
    throw UsageError{"only one file can go to standard output. Name the other."};
  for (const auto& path : {options.output, options.id_map}) {
    check_output_path(path, taken);
    if (path != "-") taken.push_back(path);
    for (const auto& folder : source.paths) check_outside(path, folder);
  }
  const TableFormat format = table_format(options.id_map);

  Graph graph = load(source);
  OutputFile file{options.output};
  write_level(without_parallels(finest_level(graph)), options.balance, file);
  OutputFile map{options.id_map};
  write_table(Table{graph.ids, {{"number", [](Id id) { return Cell{Int128{rank(id)} + 1}; }}}},
              format, map);
  map.commit();
  file.commit();
  return graph;
}

}  // namespace blockgraph
