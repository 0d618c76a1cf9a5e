#include "blockgraph/job/run.hpp"

namespace blockgraph {

Result run(BlockGraph& graph, const ProgramEntry& program, const Arguments& arguments,
           const RunOptions& options) {
  const BoundProgram bound = bind_program(program, arguments, &graph);
  provide(graph, bound.program->needs);
  return std::move(run_programs(graph, {bound.program}, options).front());
}

}  // namespace blockgraph
