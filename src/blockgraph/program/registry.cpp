#include "blockgraph/program/registry.hpp"

#include <fmt/core.h>

#include "blockgraph/support/registry.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

using ProgramModes = std::map<Mode, ProgramEntry>;

Registry<ProgramModes>& program_registry() {
  static Registry<ProgramModes> instance;
  return instance;
}

}  // namespace

Registration register_program(ProgramEntry entry) {
  const std::string name = entry.name;
  const Mode mode = entry.mode;
  program_registry().update(name, [&](ProgramModes& modes) { modes[mode] = std::move(entry); });
  return {};
}

std::vector<ProgramEntry> registered_programs() {
  std::vector<ProgramEntry> all;
  for (const ProgramModes& modes : program_registry().entries())
    all.push_back(modes.begin()->second);
  return all;
}

std::vector<std::string> modes_of(const std::string& program) {
  std::vector<std::string> names;
  for (const auto& [mode, entry] : program_registry().require(program, "program", {}))
    names.emplace_back(name_of(mode));
  return names;
}

ProgramEntry find_program(const std::string& name, std::optional<Mode> mode,
                          const std::string& place) {
  const auto entries = program_registry().require(name, "program", place);
  const auto found = mode ? entries.find(*mode) : entries.begin();
  if (found != entries.end()) return found->second;
  throw UsageError{located(place, fmt::format("{} has no {} mode. Run it in {} mode.", name,
                                              name_of(*mode), alternatives(modes_of(name))))};
}

BoundProgram bind_program(const ProgramEntry& entry, const Arguments& arguments,
                          const BlockGraph* graph) {
  Params params{arguments, graph};
  std::unique_ptr<AnyProgram> program = entry.make(params);
  params.check_complete(entry.name);
  program->name = entry.name;
  program->needs.rows |= params.reads_edge_attributes();
  if (graph != nullptr)
    check_needs(entry.name, program->needs, graph->graph, graph->weight_summary);
  return {std::move(program), std::move(params)};
}

}  // namespace blockgraph
