#include "cli/schema.hpp"

#include "blockgraph/job/run_job.hpp"
#include "blockgraph/query/oracle.hpp"
#include "blockgraph/study/study_file.hpp"
#include "blockgraph/support/words.hpp"
#include "cli/commands.hpp"

namespace blockgraph::cli {
namespace {

void print_schema(const Invocation& invocation) {
  const std::vector<std::string> kinds{"job", "study"};
  if (invocation.operands.size() != 1 || !std::ranges::contains(kinds, invocation.operands[0]))
    throw UsageError{"name a kind of file: " + alternatives(kinds) + "."};
  Vocabulary known = vocabulary();
  if (invocation.operands[0] == "study") known.study_keys = study_keys();
  std::fputs(json_schema(known).c_str(), stdout);
}

const auto schema_command =
    add_command({90,
                 "schema",
                 print_schema,
                 "Print the JSON Schema of job or study files, for an editor",
                 "job or study",
                 "blockgraph schema job > job.schema.json",
                 {"program.plugin"}});

}  // namespace

Vocabulary vocabulary() {
  Vocabulary known{.names = {{"partition.method", partitioner_names()}}};
  const auto declare = [&](std::string_view prefix, const std::vector<Parameter>& parameters) {
    for (const Parameter& parameter : parameters)
      known.parameters.emplace(std::string{prefix} + parameter.name, parameter);
  };
  for (const ProgramEntry& program : registered_programs()) {
    known.names["program.name"].push_back(program.name);
    for (const std::string& mode : modes_of(program.name)) {
      const Job job = make_job({{"program.name", program.name}, {"program.mode", mode}});
      declare(program_prefix, parameters_of(program_of(job)));
    }
  }
  for (const QueryKind& kind : registered_kinds()) {
    known.names["query.kind"].push_back(kind.name);
    declare(query_prefix, parameters_of(kind));
  }
  return known;
}

}  // namespace blockgraph::cli
