#include "blockgraph/job/schema.hpp"

#include <fmt/core.h>

#include "blockgraph/job/keys/keys.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

using enum Key::Kind;
using Value = Key::Value;

std::optional<char> parse_character(const std::string& word) {
  if (word == "tab" || word == "\\t") return '\t';
  if (word == "space") return ' ';
  return word.size() == 1 && word.find_first_of("\"\r\n") != 0 ? std::optional{word[0]}
                                                               : std::nullopt;
}

bool is_of_recipe(const Settings::value_type& setting) {
  return setting.first.starts_with(recipe_prefix);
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
    std::vector<Key> all;
    for (const auto section : {graph_keys, partition_keys, run_keys, cluster_keys, query_keys})
      all.append_range(section());
    return all;
  }();
  return keys;
}

const Key* find_key(const std::string& name) {
  const auto found = std::ranges::find(job_keys(), name, &Key::name);
  return found == job_keys().end() ? nullptr : &*found;
}

bool names_files(const Key* key) {
  return key != nullptr && (key->kind == Key::Kind::path || key->kind == Key::Kind::paths);
}

bool has_recipe(const Settings& settings) { return std::ranges::any_of(settings, is_of_recipe); }
void drop_recipe(Settings& settings) { std::erase_if(settings, is_of_recipe); }

Job make_job(const Settings& settings) {
  Job job{.settings = settings};
  for (const auto& [name, setting] : settings) {
    if (const Key* key = find_key(name)) {
      apply(*key, setting, job);
    } else if (name.starts_with(program_prefix)) {
      job.arguments[name.substr(program_prefix.size())] = setting;
    } else if (name.starts_with(query_prefix)) {
      job.query.arguments[name.substr(query_prefix.size())] = setting;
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
        located(std::ranges::find_if(settings, is_of_recipe)->second.place,
                "graph.generate needs a `family`: " + alternatives(family_names()) + ".")};
  }
  return job;
}

}  // namespace blockgraph
