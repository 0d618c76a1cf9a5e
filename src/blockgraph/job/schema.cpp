#include "blockgraph/job/schema.hpp"

#include <fmt/core.h>

#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

using enum Key::Kind;
using Value = Key::Value;

ReadOptions& read(Job& job) { return job.graph.options.read; }
Recipe& recipe(Job& job) {
  return job.graph.recipe ? *job.graph.recipe : job.graph.recipe.emplace();
}

std::vector<Key> graph_keys() {
  return {
      {"graph.path", "", paths, "files, a folder of parts, a store, or - for standard input",
       [](Job& j, const Value& v) { j.graph.paths.assign(v.texts.begin(), v.texts.end()); }},
      {"graph.generate.family", "", text, "the kind of graph to generate",
       [](Job& j, const Value& v) { recipe(j).family = v.text; }, family_names()},
      {"graph.generate.scale",
       "",
       integer,
       "about 2^scale vertices",
       [](Job& j, const Value& v) { recipe(j).scale = static_cast<unsigned>(v.integer); },
       {},
       {1, largest_scale}},
      {"graph.generate.seed",
       "",
       integer,
       "the same seed gives the same graph",
       [](Job& j, const Value& v) { recipe(j).seed = static_cast<std::uint64_t>(v.integer); },
       {},
       {0}},
      {"graph.format", "format", text, "the file's format, if it cannot be detected",
       [](Job& j, const Value& v) { read(j).format = v.text; }, format_names()},
      {"graph.vertices", "vertices", path, "a list or table of vertices, with any attributes",
       [](Job& j, const Value& v) { read(j).vertices = v.text; }},
      {"graph.directed",
       "directed",
       boolean,
       "whether edges have a direction, whatever the file says",
       [](Job& j, const Value& v) { j.graph.options.directed = v.boolean; },
       {},
       {},
       "undirected"},
      {"graph.weight", "weight", text, "the column that holds weights",
       [](Job& j, const Value& v) { read(j).weight = v.text; }},
      {"graph.filter", "filter", texts, "keep only what meets a condition, such as 'age >= 18'",
       [](Job& j, const Value& v) { j.graph.options.filter = v.texts; }},
      {"graph.simplify", "simplify", boolean,
       "drop loops, and all but the lightest of parallel edges",
       [](Job& j, const Value& v) { j.graph.options.simplify = v.boolean; }},
      {"graph.source_column", "source-column", text,
       "the column where edges start, by name or position",
       [](Job& j, const Value& v) { read(j).source_column = v.text; }},
      {"graph.target_column", "target-column", text, "the column where edges end",
       [](Job& j, const Value& v) { read(j).target_column = v.text; }},
      {"graph.id_column", "id-column", text, "the vertex table's column of ids",
       [](Job& j, const Value& v) { read(j).id_column = v.text; }},
      {"graph.header",
       "header",
       boolean,
       "whether the first row names the columns",
       [](Job& j, const Value& v) { read(j).header = v.boolean; },
       {},
       {},
       "no-header"},
      {"graph.separator", "separator", character, "one character, or tab or space",
       [](Job& j, const Value& v) { read(j).separator = static_cast<char>(v.integer); }},
      {"graph.decimal_comma",
       "decimal-comma",
       boolean,
       "whether 1,500 is one and a half",
       [](Job& j, const Value& v) { read(j).decimal_comma = v.boolean; },
       {},
       {},
       "decimal-point"},
      {"graph.skip_bad_rows", "skip-bad-rows", boolean,
       "count malformed rows instead of stopping at one",
       [](Job& j, const Value& v) { read(j).skip_bad_rows = v.boolean; }},
      {"graph.memory_limit", "memory-limit", size,
       "refuse a graph that needs more than this, such as 8G",
       [](Job& j, const Value& v) { read(j).memory_limit = v.size; }},
  };
}

std::vector<Key> other_keys() {
  return {
      {"partition.method", "partitioner", text, "how to cut the graph into blocks",
       [](Job& j, const Value& v) { j.partition.method = v.text; }, partitioner_names()},
      {"partition.blocks",
       "blocks",
       integer,
       "how many blocks; by default, chosen from the graph",
       [](Job& j, const Value& v) { j.partition.blocks = static_cast<BlockIndex>(v.integer); },
       {},
       {1, most_blocks}},
      {"partition.seed",
       "seed",
       integer,
       "the same seed gives the same partition",
       [](Job& j, const Value& v) { j.partition.seed = static_cast<std::uint64_t>(v.integer); },
       {},
       {0}},
      {"partition.assignment", "assignment", path, "also write each vertex's block to this file",
       [](Job& j, const Value& v) { j.assignment = v.text; }},
      {"program.name", "", text, "the program to run",
       [](Job& j, const Value& v) { j.program = v.text; }},
      {"program.plugin", "plugin", path, "a library that holds your own programs",
       [](Job& j, const Value& v) { j.plugin = v.text; }},
      {"program.mode",
       "mode",
       text,
       "what the program computes on",
       [](Job&, const Value&) {},
       {"block"}},
      {"workers",
       "workers",
       integer,
       "how many workers; by default, the cores available",
       [](Job& j, const Value& v) {
         j.partition.workers = j.run.workers = static_cast<unsigned>(v.integer);
       },
       {},
       {1, most_workers}},
      {"transport",
       "transport",
       text,
       "what the workers are",
       [](Job& j, const Value& v) { j.run.transport = static_cast<Transport>(v.integer); },
       {"threads", "processes"}},
      {"schedule",
       "schedule",
       text,
       "the order of blocks' steps",
       [](Job& j, const Value& v) { j.run.schedule = static_cast<Schedule>(v.integer); },
       {"eager", "lockstep"}},
      {"max_rounds",
       "max-rounds",
       integer,
       "fail if the run needs more rounds than this",
       [](Job& j, const Value& v) { j.run.max_rounds = static_cast<std::uint64_t>(v.integer); },
       {},
       {1}},
      {"output", "output", path, "the result: .tsv, .csv or .jsonl, or - for standard output",
       [](Job& j, const Value& v) { j.output = v.text; }},
      {"output_format",
       "output-format",
       text,
       "the result's format, whatever its name",
       [](Job& j, const Value& v) { j.output_format = v.text; },
       {"tsv", "csv", "jsonl", "ldbc"}},
      {"report", "report", path, "write measurements and the resolved job to this JSON file",
       [](Job& j, const Value& v) { j.report = v.text; }},
      {"verify", "verify", boolean, "compare the result with an independent serial algorithm's",
       [](Job& j, const Value& v) { j.verify = v.boolean; }},
  };
}

std::optional<char> parse_character(const std::string& word) {
  if (word == "tab" || word == "\\t") return '\t';
  if (word == "space") return ' ';
  return word.size() == 1 && word.find_first_of("\"\r\n") != 0 ? std::optional{word[0]}
                                                               : std::nullopt;
}

void apply(const Key& key, const Argument& setting, Job& job) {
  const auto refuse = [&](const std::string& problem) {
    const bool is_flag = setting.place.starts_with("--");
    throw UsageError{is_flag ? setting.place + " " + problem
                             : located(setting.place, key.name + " " + problem)};
  };
  if (setting.values.empty() || std::ranges::any_of(setting.values, &std::string::empty))
    refuse("needs a value.");
  if (setting.values.size() > 1 && key.kind != texts && key.kind != paths)
    refuse("takes one value, not a list.");
  Value value{setting.values, setting.values[0]};
  const auto require = [&](const auto& parsed, const std::string& wanted) {
    if (!parsed) refuse(fmt::format("must be {}, not {}.", wanted, quote(value.text)));
    return *parsed;
  };
  if (key.kind == integer) {
    const auto [least, most] = key.bounds;
    auto number = parse_integer(value.text);
    if (number < least || number > most) number.reset();
    value.integer = require(number, most == INT64_MAX
                                        ? fmt::format("a whole number of at least {}", least)
                                        : fmt::format("a whole number from {} to {}", least, most));
  }
  if (key.kind == boolean) value.boolean = require(parse_boolean(value.text), "true or false");
  if (key.kind == size) value.size = require(parse_size(value.text), "a size such as 500M or 8G");
  if (key.kind == character)
    value.integer = require(parse_character(value.text), "one character, tab or space") & 0xff;
  if (!key.choices.empty()) {
    value.integer = std::ranges::find(key.choices, value.text) - key.choices.begin();
    if (value.integer == std::ssize(key.choices)) {
      refuse(
          fmt::format("cannot be {}. {}", quote(value.text), suggestion(value.text, key.choices)));
    }
  }
  key.apply(job, value);
}

}  // namespace

const std::vector<Key>& job_keys() {
  static const std::vector<Key> keys = [] {
    std::vector<Key> all = graph_keys();
    std::ranges::copy(other_keys(), std::back_inserter(all));
    return all;
  }();
  return keys;
}

const Key* find_key(const std::string& name) {
  const auto found = std::ranges::find(job_keys(), name, &Key::name);
  return found == job_keys().end() ? nullptr : &*found;
}

Job make_job(const Settings& settings) {
  Job job{.settings = settings};
  for (const auto& [name, setting] : settings) {
    if (const Key* key = find_key(name)) {
      apply(*key, setting, job);
    } else if (name.starts_with(program_prefix)) {
      job.arguments[name.substr(program_prefix.size())] = setting;
    } else {
      throw UsageError{located(setting.place, "unknown key " + quote(name))};
    }
  }
  if (job.graph.recipe && !job.graph.paths.empty()) {
    throw UsageError{located(settings.at("graph.path").place,
                             "graph has both `path` and `generate`. Keep one.")};
  }
  if (job.graph.recipe && !settings.contains("graph.generate.family")) {
    throw UsageError{
        located(settings.lower_bound("graph.generate.")->second.place,
                "graph.generate needs a `family`: " + alternatives(family_names()) + ".")};
  }
  return job;
}

}  // namespace blockgraph
