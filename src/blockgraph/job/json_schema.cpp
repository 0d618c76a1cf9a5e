#include "blockgraph/job/json_schema.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "blockgraph/job/job_file.hpp"

namespace blockgraph {
namespace {

using Json = nlohmann::ordered_json;
using Leaves = std::map<std::string, Json>;

Json any_of(const Json& first, const Json& second) {
  return {{"anyOf", Json::array({first, second})}};
}
Json list_of(const Json& item) { return {{"type", "array"}, {"items", item}, {"minItems", 1}}; }
Json reference_to(const std::string& name) { return {{"$ref", "#/definitions/" + name}}; }

/// Every value is read as text, so what YAML takes for a number or a truth can be a name.
Json text_type() { return {{"type", Json::array({"string", "number", "boolean"})}}; }

/// Editors read YAML 1.2, in which only true and false are truths.
Json boolean_type() {
  return any_of({{"type", "boolean"}},
                {{"type", "string"}, {"pattern", "^([Yy]es|[Nn]o|[Oo]n|[Oo]ff|YES|NO|ON|OFF)$"}});
}

Json schema_of(const Key& key) {
  using enum Key::Kind;
  Json schema = text_type();
  if (key.kind == texts || key.kind == paths) schema = any_of(schema, list_of(schema));
  if (key.kind == boolean) schema = boolean_type();
  if (!key.choices.empty()) schema = {{"enum", key.choices}};
  if (key.kind == integer) {
    schema = {{"type", "integer"}, {"minimum", key.bounds.least}};
    if (key.bounds.most != INT64_MAX) schema["maximum"] = key.bounds.most;
  }
  schema["description"] = key.help;
  return schema;
}

Json schema_of(const Parameter& parameter) {
  using enum Parameter::Kind;
  Json schema = text_type();
  if (parameter.kind == vertices) schema = any_of(schema, list_of(schema));
  if (parameter.kind == flag) schema = boolean_type();
  if (parameter.kind == integer) schema = {{"type", "integer"}};
  // YAML 1.1 takes 1e-8 for text.
  if (parameter.kind == real)
    schema = {{"type", Json::array({"number", "string"})}, {"pattern", "^[-+.0-9eE]+$"}};
  schema["description"] = parameter.help;
  return schema;
}

/// By dotted key.
Leaves leaves_of(const Vocabulary& vocabulary) {
  Leaves leaves;
  for (const Key& key : job_keys()) leaves[key.name] = schema_of(key);
  for (const auto& [key, parameter] : vocabulary.parameters)
    leaves.emplace(key, schema_of(parameter));
  for (const auto& [key, names] : vocabulary.names) leaves[key]["examples"] = names;
  return leaves;
}

/// The map of the keys under `prefix`. Each may be nested or dotted; `offers_dotted` says which an
/// editor offers. `wrap` gives the schema of a value from that of one setting.
Json map_of(const Leaves& leaves, const std::string& prefix, bool offers_dotted,
            Json (*wrap)(const Json&)) {
  Json map{{"type", "object"}, {"additionalProperties", false}};
  for (const auto& [key, leaf] : leaves) {
    if (!key.starts_with(prefix)) continue;
    for (std::size_t end = prefix.size(); end != std::string::npos;) {
      end = key.find('.', end + 1);
      const std::string name = key.substr(0, end);
      const std::string word = name.substr(prefix.size());
      Json& slot =
          offers_dotted || !word.contains('.')
              ? map["properties"][word]
              : map["patternProperties"]["^" + boost::replace_all_copy(word, ".", "[.]") + "$"];
      if (!slot.is_null()) continue;
      slot = wrap(reference_to(name));
      if (offers_dotted && name != key) slot = any_of(slot, map_of(leaves, name + ".", true, wrap));
    }
  }
  // A plugin's program has parameters of its own.
  if (prefix.empty()) map["patternProperties"]["^(program|query)[.]"] = true;
  if (prefix == program_prefix || prefix == query_prefix) map["additionalProperties"] = true;
  return map;
}

}  // namespace

std::string json_schema(const Vocabulary& vocabulary) {
  const std::vector<Key>& study_keys = vocabulary.study_keys;
  const auto itself = [](const Json& schema) { return schema; };
  const Leaves leaves = leaves_of(vocabulary);
  Json definitions = leaves;
  for (const auto& [key, leaf] : leaves) {
    for (std::size_t dot = 0; (dot = key.find('.', dot + 1)) != std::string::npos;) {
      const std::string section = key.substr(0, dot);
      if (definitions.contains(section)) continue;
      const Json map = map_of(leaves, section + ".", false, itself);
      const auto short_form = short_forms().find(section);
      definitions[section] =
          short_form == short_forms().end() ? map : any_of(map, reference_to(short_form->second));
    }
  }

  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
              {"title", study_keys.empty() ? "A blockgraph job" : "A blockgraph study"}};
  const Json job = map_of(leaves, "", false, itself);
  schema.update(job);
  for (const Key& key : study_keys) schema["properties"][key.name] = schema_of(key);
  if (!study_keys.empty()) {
    Json& sweep = schema["properties"]["sweep"];
    sweep.update(map_of(leaves, "", true, list_of));
    sweep["properties"]["case"] = list_of(job);
  }
  schema["definitions"] = definitions;
  return schema.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace blockgraph
