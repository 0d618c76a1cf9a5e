// The programs that jobs can name. Built-in programs and plugins enter it the same way.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "blockgraph/program/params.hpp"
#include "blockgraph/program/run.hpp"
#include "blockgraph/version.hpp"

namespace blockgraph {

using ProgramFactory = std::function<std::unique_ptr<AnyProgram>(Params&)>;

struct ProgramEntry {
  std::string name;
  std::string summary;
  ProgramFactory make;
};

struct Registration {};

/// A later program of the same name replaces the earlier.
Registration register_program(const char* name, const char* summary, ProgramFactory make);

/// By name.
std::vector<ProgramEntry> registered_programs();

/// Throws a `UsageError` that suggests the nearest name. `place` starts its message.
ProgramEntry find_program(const std::string& name, const std::string& place = {});

/// A program together with what it declared.
struct BoundProgram {
  std::shared_ptr<const AnyProgram> program;
  Params params;
};

/// Checks the arguments and, given a graph, that it has the direction and weights that are needed.
BoundProgram bind_program(const ProgramEntry& entry, const Arguments& arguments,
                          const BlockGraph* graph);

/// Throws if the graph lacks the declared direction or the weights that a program needs.
void check_needs(const std::string& program, const Needs& needs, const Graph& graph,
                 const WeightSummary& weights);

/// Every plugin carries this, and it is read from the file before any of the plugin's code runs.
[[gnu::used, gnu::retain]] inline constexpr auto built_for =
    std::to_array("built for blockgraph " BLOCKGRAPH_VERSION);

}  // namespace blockgraph
