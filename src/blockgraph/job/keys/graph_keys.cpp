#include "blockgraph/job/keys/keys.hpp"

namespace blockgraph {

using enum Key::Kind;

namespace {

ReadOptions& read(Job& job) { return job.graph.options.read; }
Recipe& recipe(Job& job) {
  return job.graph.recipe ? *job.graph.recipe : job.graph.recipe.emplace();
}

}  // namespace

std::vector<Key> graph_keys() {
  return {
      {"graph.path", "", paths, "files, a folder of parts, a store, or - for standard input",
       [](Job& j, const Key::Value& v) { j.graph.paths.assign(v.texts.begin(), v.texts.end()); }},
      {"graph.generate.family", "", text, "the kind of graph to generate",
       [](Job& j, const Key::Value& v) { recipe(j).family = v.text; }, family_names()},
      {"graph.generate.scale",
       "",
       integer,
       "about 2^scale vertices",
       [](Job& j, const Key::Value& v) { recipe(j).scale = static_cast<unsigned>(v.integer); },
       {},
       {1, largest_scale}},
      {"graph.generate.seed",
       "",
       integer,
       "the same seed gives the same graph",
       [](Job& j, const Key::Value& v) { recipe(j).seed = static_cast<std::uint64_t>(v.integer); },
       {},
       {0}},
      {"graph.format", "format", text, "the file's format, if it cannot be detected",
       [](Job& j, const Key::Value& v) { read(j).format = v.text; }, format_names()},
      {"graph.vertices", "vertices", path, "a list or table of vertices, with any attributes",
       [](Job& j, const Key::Value& v) { read(j).vertices = v.text; }},
      {"graph.directed",
       "directed",
       boolean,
       "whether edges have a direction, whatever the file says",
       [](Job& j, const Key::Value& v) { j.graph.options.directed = v.boolean; },
       {},
       {},
       "undirected"},
      {"graph.weight", "weight", text, "the column that holds weights",
       [](Job& j, const Key::Value& v) { read(j).weight = v.text; }},
      {"graph.filter", "filter", texts, "keep only what meets a condition, such as 'age >= 18'",
       [](Job& j, const Key::Value& v) { j.graph.options.filter = v.texts; }},
      {"graph.simplify", "simplify", boolean,
       "drop loops, and all but the lightest of parallel edges",
       [](Job& j, const Key::Value& v) { j.graph.options.simplify = v.boolean; }},
      {"graph.source_column", "source-column", text,
       "the column where edges start, by name or position",
       [](Job& j, const Key::Value& v) { read(j).source_column = v.text; }},
      {"graph.target_column", "target-column", text, "the column where edges end",
       [](Job& j, const Key::Value& v) { read(j).target_column = v.text; }},
      {"graph.id_column", "id-column", text, "the vertex table's column of ids",
       [](Job& j, const Key::Value& v) { read(j).id_column = v.text; }},
      {"graph.header",
       "header",
       boolean,
       "whether the first row names the columns",
       [](Job& j, const Key::Value& v) { read(j).header = v.boolean; },
       {},
       {},
       "no-header"},
      {"graph.separator", "separator", character, "one character, or tab or space",
       [](Job& j, const Key::Value& v) { read(j).separator = static_cast<char>(v.integer); }},
      {"graph.decimal_comma",
       "decimal-comma",
       boolean,
       "whether 1,500 is one and a half",
       [](Job& j, const Key::Value& v) { read(j).decimal_comma = v.boolean; },
       {},
       {},
       "decimal-point"},
      {"graph.skip_bad_rows", "skip-bad-rows", boolean,
       "count malformed rows instead of stopping at one",
       [](Job& j, const Key::Value& v) { read(j).skip_bad_rows = v.boolean; }},
      {"graph.memory_limit", "memory-limit", size,
       "stay within this, such as 8G: a store is paged, and a text that needs more is refused",
       [](Job& j, const Key::Value& v) { read(j).memory_limit = j.run.resident_bytes = v.size; }},
  };
}

}  // namespace blockgraph
