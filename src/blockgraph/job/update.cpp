#include "blockgraph/job/update.hpp"

#include <cmath>

#include <fmt/core.h>

#include "blockgraph/graph/merge.hpp"
#include "blockgraph/io/change_file.hpp"
#include "blockgraph/io/store.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/numbers.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

/// Changes are kept beside the blocks until they are this share of the table's rows.
constexpr double most_pending = 0.02;

/// Makes the file's weights the ones that the store's are.
void match_weights(Graph& file, const Graph& store, const UpdateOptions& options) {
  if (!store.weighted() || same_letters(file.weight_name, store.weight_name)) return;
  const Attribute* named = find_attribute(file.edge_attributes, store.weight_name);
  if (named != nullptr && options.read.weight.empty()) return choose_weight(file, *named);
  if (!file.weighted()) return;
  if (options.read.weight.empty() &&
      find_attribute(store.edge_attributes, file.weight_name) != nullptr) {
    throw InputError{fmt::format(
        "{} has no column {}, which the store's weights come from. Name its own with --weight.",
        file.origin.name, quote(store.weight_name))};
  }
  for (Attribute& attribute : file.edge_attributes) {
    if (named == nullptr && same_letters(attribute.name, file.weight_name))
      attribute.name = store.weight_name;
  }
  file.weight_name = store.weight_name;
}

void join(Graph& all, const Graph& more) {
  const std::string name = all.origin.name;
  all = name.empty() ? more : merge(all, {}, {}, more).graph;
  if (!name.empty()) all.origin.name = name + " and " + more.origin.name;
}

class EditReader {
 public:
  EditReader(const BlockGraph& store, const UpdateOptions& options)
      : store_{store}, options_{options} {
    edit_.direction = !options.directed   ? store.graph.direction
                      : *options.directed ? Direction::directed
                                          : Direction::undirected;
  }

  Edit read() {
    Graph going;
    for (const auto& path : options_.add) join(edit_.added, with_weights(file(path, false)));
    for (const auto& path : options_.add_vertices) join(edit_.added, file(path, true));
    for (const auto& path : options_.remove_vertices) join(going, file(path, true));
    for (const auto& path : options_.remove) {
      const ChangeFile read = file(path, false);
      join(read.lists_vertices ? going : edit_.removed, read);
    }
    edit_.removed_vertices = going.ids;
    return std::move(edit_);
  }

  std::vector<std::string> notes;

 private:
  ChangeFile file(const std::filesystem::path& path, bool lists_vertices) {
    ReadOptions read = options_.read;
    read.all_attributes = true;
    ChangeFile graph = read_change_file(path, read, lists_vertices);
    notes.append_range(graph.origin.notes);
    graph.mirrors.reset();
    if (graph.sources.empty()) return graph;
    match_weights(graph, store_.graph, options_);
    if (edit_.direction == Direction::undeclared) edit_.direction = graph.direction;
    if (options_.directed || graph.direction == Direction::undeclared ||
        graph.direction == edit_.direction || edit_.direction == Direction::undirected)
      return graph;
    throw InputError{fmt::format(
        "{} is undirected because {}, but the graph is directed. Add --directed to take each row "
        "as running one way.",
        graph.origin.name, graph.origin.direction_reason)};
  }

  /// One edge with no weight would shut out every program that needs weights.
  Graph with_weights(Graph graph) const {
    const bool lacks =
        graph.weighted() ? std::isnan(summarize(graph.weights).total) : !graph.sources.empty();
    if (!lacks || !store_.graph.weighted() || std::isnan(store_.weight_summary.total)) return graph;
    const std::string& flaw = graph.first_missing_weight.description;
    throw InputError{fmt::format(
        "every edge of the store has a weight, but not every edge of {}{}. Give each one, in a "
        "third column or in {}.",
        graph.origin.name, flaw.empty() ? "" : " (" + flaw + ")", quote(store_.graph.weight_name))};
  }

  const BlockGraph& store_;
  const UpdateOptions& options_;
  Edit edit_;
};

/// `1.0` beside `1` is what a column of floating-point numbers makes of one id, and a word among
/// integers may be a row of totals.
std::optional<std::string> doubt_about_new(const Names& added, const StoreParts& store) {
  const Names& base = store.base.graph.ids;
  const Names& pending = store.changes.added.ids;
  const bool only_integers = base.count > 0 && base.all_integers && pending.all_integers;
  if (only_integers && added.all_integers) return std::nullopt;
  const auto is_stored = [&](const std::string& id) { return base.find(id) || pending.find(id); };
  std::optional<std::string> doubt;
  for (std::uint32_t i = 0; i < added.count; ++i) {
    const std::string id = added.text(i);
    const std::string twin = id.ends_with(".0") ? id.substr(0, id.size() - 2) : id + ".0";
    if (is_stored(twin) && !is_stored(id)) {
      return fmt::format("ids are text, so {} and the store's {} are different vertices", quote(id),
                         quote(twin));
    }
    if (!doubt && only_integers && !is_canonical_integer(id)) {
      doubt = fmt::format(
          "the store's ids are integers, but some new ones are not, such as {}; each is a vertex "
          "of its own",
          quote(id));
    }
  }
  return doubt;
}

/// Lays the blocks out again, so that nothing is left beside them.
void compact(const StoreParts& parts, bool has_drifted, double drift, const FileLock& lock,
             Update& update) {
  AssignedGraph changed = with_changes(parts.base, parts.changes);
  const UpdateHistory& history = parts.base.history;
  // Going half of the way back moves little, and leaves room for the next updates.
  const double leeway = 1 + drift / 2;
  if (has_drifted) {
    update.moved =
        even_out(changed, leeway * history.vertex_imbalance, leeway * history.edge_imbalance);
  }
  BlockGraph graph = cut_like(parts.base, std::move(changed));
  provide_for_store(graph);
  update.after = take_census(graph, {});
  if (has_drifted) {
    // What cannot be evened out, such as one huge hub, must not make every update try again.
    graph.history.vertex_imbalance =
        std::max(history.vertex_imbalance, update.after.vertex_imbalance / leeway);
    graph.history.edge_imbalance =
        std::max(history.edge_imbalance, update.after.edge_imbalance / leeway);
  }
  for (const auto& [name, bytes] : parts.base.extras)
    graph.extras[name] = parts.base.extra(name).value_or(bytes);
  write_store(graph, lock);
  update.compacted = true;
}

}  // namespace

Update update_store(const std::filesystem::path& store, const UpdateOptions& options) {
  const FileLock lock{store};
  StoreParts parts = open_store_parts(store);
  BlockGraph& base = parts.base;
  EditReader reader{base, options};
  const Edit edit = reader.read();
  if (const auto doubt = doubt_about_new(edit.added.ids, parts)) reader.notes.push_back(*doubt);
  const Changes earlier = parts.changes;
  Update update{apply_edit(base, parts.changes, edit), take_census(base, earlier)};
  update.notes = std::move(reader.notes);
  place_changes(base, earlier, parts.changes);
  update.after = take_census(base, parts.changes);
  update.changed = edit.added.vertex_count() + update.removed_edges + update.removed_vertices > 0 ||
                   edit.removed.sources.size() > update.missing_edges;

  UpdateHistory& history = base.history;
  if (history.updates == 0) {
    history = {0, update.before.vertex_imbalance, update.before.edge_imbalance,
               update.before.cut_share()};
  }
  history.updates += update.changed ? 1 : 0;
  update.history = history;
  const bool has_drifted =
      update.after.vertex_imbalance > (1 + options.drift) * history.vertex_imbalance ||
      update.after.edge_imbalance > (1 + options.drift) * history.edge_imbalance;
  if (!update.changed && !options.compact) return update;
  if (update.changed || has_drifted) {
    for (const auto& [name, bytes] : std::exchange(base.extras, {}))
      update.dropped_extras.push_back(name);
  }
  if (options.compact || has_drifted ||
      static_cast<double>(parts.changes.rows()) >
          most_pending * static_cast<double>(base.graph.sources.size())) {
    compact(parts, has_drifted, options.drift, lock, update);
  } else {
    amend_store(parts, lock);
  }
  return update;
}

}  // namespace blockgraph
