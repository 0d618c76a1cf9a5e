// Running one program on a partitioned graph.
#pragma once

#include "blockgraph/engine/engine.hpp"
#include "blockgraph/program/program.hpp"

namespace blockgraph {

/// First builds the views that the program needs and the graph lacks, which is why `graph` is not
/// const. To share rounds between several runs, see `run_programs`.
Result run(BlockGraph& graph, const ProgramEntry& program, const Arguments& arguments = {},
           const RunOptions& options = {});

/// A built-in or registered program, by name.
inline Result run(BlockGraph& graph, const std::string& program, const Arguments& arguments = {},
                  const RunOptions& options = {}) {
  return run(graph, find_program(program), arguments, options);
}

/// A program that need not be registered.
template <class P>
ProgramEntry entry_for() {
  return {"the program", "", [](Params& params) { return make_program<P>(params); }};
}

template <class P>
Result run(BlockGraph& graph, const Arguments& arguments = {}, const RunOptions& options = {}) {
  return run(graph, entry_for<P>(), arguments, options);
}

}  // namespace blockgraph
