// The job schema as a JSON Schema (draft 7), so that editors complete and check job files.
#pragma once

#include "blockgraph/job/schema.hpp"

namespace blockgraph {

/// What a file can say beyond the schema's fixed keys and choices. Plugins add to it.
struct Vocabulary {
  std::map<std::string, Parameter> parameters;            ///< By dotted key.
  std::map<std::string, std::vector<std::string>> names;  ///< To offer as a key's value.
  std::vector<Key> study_keys;  ///< If there are any, `sweep` takes a list for each key of a job.
};

std::string json_schema(const Vocabulary& vocabulary);

}  // namespace blockgraph
