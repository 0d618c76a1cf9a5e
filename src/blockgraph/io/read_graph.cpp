#include "blockgraph/io/read_graph.hpp"

#include <fmt/core.h>

#include "blockgraph/io/companions.hpp"
#include "blockgraph/io/formats/formats.hpp"
#include "blockgraph/io/graphalytics.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/progress.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

namespace fs = std::filesystem;

struct Plan {
  Paths edge_files;
  Paths vertex_files;
  std::optional<DatasetProperties> properties;
  std::vector<std::string> notes;
};

/// Passes over what Hadoop, Spark and people put beside the parts, such as `_SUCCESS`.
void add_parts(const fs::path& folder, const ReadOptions& options, Plan& plan) {
  Paths parts;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator{folder, error}) parts.push_back(entry.path());
  std::ranges::sort(parts);
  const std::size_t before = plan.edge_files.size();
  for (const fs::path& part : parts) {
    const std::string name = without_compression_suffix(lowercase(part.filename().string()));
    if (name.starts_with('.') || name.starts_with('_') || name.ends_with(".properties") ||
        fs::equivalent(part, options.vertices, error)) {
      continue;
    }
    if (name.starts_with("readme") && !has_data_extension(name)) {
      plan.notes.push_back(passed_over_note(part.filename().string(), printable(folder.string())));
      continue;
    }
    if (fs::is_directory(part, error)) {
      throw InputError{fmt::format("{} holds the folder {}. Name the folders that hold the parts.",
                                   folder.string(), quote(part.filename().string()))};
    }
    const bool lists_vertices =
        name.ends_with(".v") || name.starts_with("nodes.") || name.starts_with("vertices.");
    (lists_vertices ? plan.vertex_files : plan.edge_files).push_back(part);
  }
  if (plan.edge_files.size() == before) {
    throw InputError{fmt::format(
        "the folder {} holds no file of edges that can be read. Check the path.", folder.string())};
  }
}

Plan make_plan(const Paths& paths, const ReadOptions& options) {
  Plan plan;
  for (const fs::path& path : paths) {
    if (std::error_code error; fs::is_directory(path, error)) {
      add_parts(path, options, plan);
    } else {
      plan.edge_files.push_back(path);
    }
  }
  if (plan.edge_files.size() == 1) plan.properties = properties_beside(plan.edge_files[0]);
  if (!options.vertices.empty()) {
    plan.vertex_files.push_back(options.vertices);
  } else if (plan.properties && !plan.properties->vertex_file.empty() &&
             plan.vertex_files.empty()) {
    plan.vertex_files.push_back(plan.properties->vertex_file);
  }
  return plan;
}

Paths files_of(const Plan& plan) {
  Paths files = plan.edge_files;
  files.append_range(plan.vertex_files);
  if (plan.properties) files.push_back(plan.properties->path);
  return files;
}

std::uint64_t total_size(const Paths& files) {
  std::uint64_t total = 0;
  for (const fs::path& file : files) {
    std::error_code error;
    const auto size = fs::file_size(file, error);
    if (error) return 0;
    total += size;
  }
  return total;
}

void read_edges(Input& input, EdgeSink& sink) {
  choose_format(input, sink.options().format).read(input, sink);
  sink.end_file(input);
}

Graph finish(EdgeSink& sink, std::string name) {
  Graph graph = sink.finish(std::move(name));
  const std::string& weight = sink.options().weight;
  if (!weight.empty() && !graph.sources.empty() &&
      !(graph.weighted() &&
        (same_letters(weight, graph.weight_name) || plain_number(weight) != not_plain))) {
    throw UsageError{fmt::format("{} has no column {} to take weights from. {}", graph.origin.name,
                                 quote(weight), suggestion(weight, graph.origin.edge_columns))};
  }
  return graph;
}

}  // namespace

Graph read_graph(const Paths& paths, const ReadOptions& options) {
  if (paths.empty()) throw UsageError{"no graph was named"};
  const Plan plan = make_plan(paths, options);
  const ProgressPhase phase{"reading", total_size(files_of(plan)), "byte"};
  EdgeSink sink{options};
  const auto shares = options.ranks != nullptr ? shares_of(plan.edge_files, *options.ranks)
                                               : std::vector<FileShare>{};
  for (std::size_t i = 0; i < plan.edge_files.size(); ++i) {
    Input input{plan.edge_files[i]};
    sink.begin_file(shares.empty() ? std::nullopt : std::optional{shares[i]});
    if (plan.properties && plan.properties->direction != Direction::undeclared) {
      sink.declare_direction(
          input, plan.properties->direction,
          fmt::format("{} says so", printable(plan.properties->path.filename().string())));
    }
    read_edges(input, sink);
  }
  for (const fs::path& file : plan.vertex_files) {
    Input input{file};
    sink.begin_file();
    read_vertex_table(input, sink);
    sink.end_file(input);
    sink.detected("vertices from " + input.name());
  }
  for (const std::string& note : plan.notes) sink.note(note);
  std::string name = paths[0] == "-" ? "standard input" : printable(paths[0].string());
  if (paths.size() > 1) name += fmt::format(" and {}", counted(paths.size() - 1, "other file"));
  Graph graph = finish(sink, std::move(name));
  if (plan.properties && options.vertices.empty() && sink.skipped_rows() == 0)
    check_counts(*plan.properties, graph, sink.ranks().sum(graph.sources.size()));
  return graph;
}

Graph parse_graph(const std::string& name, std::string text, const ReadOptions& options) {
  EdgeSink sink{options};
  Input input{name, std::move(text)};
  sink.begin_file();
  read_edges(input, sink);
  return finish(sink, name);
}

bool can_be_shared(const Paths& paths, const ReadOptions& options) {
  return std::ranges::all_of(make_plan(paths, options).edge_files, [&](const fs::path& file) {
    Input input{file};
    return choose_format(input, options.format).has_rows;
  });
}

Paths files_to_read(const Paths& paths, const ReadOptions& options) {
  return files_of(make_plan(paths, options));
}

std::vector<std::string> format_names() {
  std::vector<std::string> names;
  for (const Format& format : formats()) names.emplace_back(format.name);
  return names;
}

}  // namespace blockgraph
