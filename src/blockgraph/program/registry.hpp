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

/// What a program computes on. In `hybrid` mode, a vertex program's messages inside a block arrive
/// in the superstep that sent them.
enum class Mode { block, vertex, hybrid };

inline constexpr std::array mode_names{"block", "vertex", "hybrid"};
inline std::string name_of(Mode mode) { return mode_names.at(std::to_underlying(mode)); }

struct ProgramEntry {
  std::string name;
  std::string summary;
  ProgramFactory make;
  Mode mode = Mode::block;
};

struct Registration {};

/// A later program of the same name and mode replaces the earlier.
Registration register_program(ProgramEntry entry);
inline Registration register_program(const char* name, const char* summary, ProgramFactory make) {
  return register_program({name, summary, std::move(make)});
}

/// By name, each in the first mode that it has.
std::vector<ProgramEntry> registered_programs();
std::vector<std::string> modes_of(const std::string& program);

/// Throws a `UsageError` that suggests the nearest name. `place` starts its message. With no mode,
/// it gives the first that the program has.
ProgramEntry find_program(const std::string& name, std::optional<Mode> mode = {},
                          const std::string& place = {});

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
