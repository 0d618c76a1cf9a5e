#include "blockgraph/job/update.hpp"

#include <fmt/format.h>

#include "blockgraph/support/stopwatch.hpp"
#include "blockgraph/support/words.hpp"
#include "cli/commands.hpp"
#include "cli/summary.hpp"
#include "cli/terminal.hpp"

namespace blockgraph::cli {
namespace {

UpdateOptions options_of(const Invocation& invocation) {
  const GraphOptions graph = make_job(invocation.settings).graph.options;
  const auto paths = [&](const std::string& flag) {
    const auto given = invocation.repeated.find(flag);
    return given == invocation.repeated.end() ? Paths{}
                                              : Paths{given->second.begin(), given->second.end()};
  };
  UpdateOptions options{paths("add"), paths("remove"), paths("vertices"), paths("remove-vertices"),
                        graph.read,   graph.directed};
  options.compact = invocation.options.contains("compact");
  if (const auto given = invocation.options.find("drift"); given != invocation.options.end()) {
    options.drift = parse_real(given->second).value_or(-1);
    if (options.drift < 0)
      throw UsageError{"--drift must be zero or more, such as 0.1, not " + quote(given->second) +
                       "."};
  }
  if (!options.compact && options.add.empty() && options.remove.empty() &&
      options.add_vertices.empty() && options.remove_vertices.empty()) {
    throw UsageError{"say what should change, with --add FILE or --remove FILE."};
  }
  return options;
}

std::string amounts(std::uint64_t vertices, std::uint64_t edges) {
  return counted(vertices, "vertex", "vertices") + ", " + counted(edges, "edge");
}

std::string change_lines(const Update& update) {
  const Census& after = update.after;
  std::string text =
      line("removed", amounts(update.removed_vertices, update.removed_edges)) +
      line("added", amounts(after.vertices + update.removed_vertices - update.before.vertices,
                            update.added_edges));
  if (const auto count = update.missing_vertices + update.missing_edges; count > 0) {
    text += line("missing", fmt::format("{} not found in the graph, and so not removed: {}{}",
                                        amounts(update.missing_vertices, update.missing_edges),
                                        fmt::join(update.missing, ", "),
                                        count > update.missing.size() ? ", ..." : ""));
  }
  for (const std::string& note : update.notes) text += line("note", printable(note));
  text += line("graph", amounts(after.vertices, after.edges));
  text +=
      line("partition",
           fmt::format("{:.3g}% of edges cut; imbalance {:.3f} in vertices, {:.3f} in edges{}",
                       100 * after.cut_share(), after.vertex_imbalance, after.edge_imbalance,
                       update.moved ? ", rebalanced in " + counted(*update.moved, "move") : ""));
  if (after.cut_share() > 2 * update.history.cut_share + 0.01)
    text +=
        line("note", "the cut has doubled since partitioning; `blockgraph partition` renews it");
  for (const std::string& name : update.dropped_extras)
    text += line("note", "dropped " + quote(name) + ", which was computed from the old graph");
  return text;
}

void update(const Invocation& invocation) {
  if (invocation.operands.size() != 1)
    throw UsageError{"name one store: `blockgraph update edges.blocks --add new.csv`."};
  const Stopwatch watch;
  const Update done = update_store(invocation.operands[0], options_of(invocation));
  const std::string name = printable(invocation.operands[0]);
  say(change_lines(done) + line("time", duration(watch.seconds())) +
      line("wrote", done.compacted ? name
                    : done.changed ? name + ", with the changes beside its blocks until --compact"
                                   : "nothing, since nothing changed"));
}

const auto update_command =
    add_command({25,
                 "update",
                 update,
                 "Add and remove edges and vertices in a store, without partitioning it afresh",
                 "NAME.blocks",
                 "blockgraph update edges.blocks --add new.csv --remove old.csv",
                 {"graph.format", "graph.directed", "graph.weight", "graph.source_column",
                  "graph.target_column", "graph.id_column", "graph.header", "graph.separator",
                  "graph.decimal_comma"},
                 {{"--add", "a file of edges to add, or of one vertex on each row"},
                  {"--remove", "the same, to remove first"},
                  {"--vertices", "a list or table of vertices to add, or to give new attributes"},
                  {"--remove-vertices", "a list or table of vertices to remove, with their edges"},
                  {"--drift", "rebalance once an imbalance has grown by this share (0.1)"},
                  {"--compact!", "lay the blocks out again now, so that runs start at once"}}});

}  // namespace
}  // namespace blockgraph::cli
