// Runs a program on literal edges and a literal partition, on the calling thread alone, with no
// socket and no child process: a breakpoint in `compute` just works.
#pragma once

#include "blockgraph/graph/builder.hpp"
#include "blockgraph/job/run.hpp"

namespace blockgraph {

struct TestEdge {
  Name source;
  Name target;
  double weight = 1;
};

struct TestGraph {
  std::vector<TestEdge> edges;
  std::vector<std::vector<Name>> blocks;  ///< Every vertex, once. If empty, one block holds all.
  bool directed = true;
};

BlockGraph cut_as_listed(const TestGraph& graph);

inline Result run_test(const ProgramEntry& program, const TestGraph& graph,
                       const Arguments& arguments = {}, Schedule schedule = Schedule::lockstep) {
  BlockGraph blocks = cut_as_listed(graph);
  return run(blocks, program, arguments,
             {.workers = 1, .schedule = schedule, .max_rounds = 100'000});
}

inline Result run_test(const std::string& program, const TestGraph& graph,
                       const Arguments& arguments = {}, Schedule schedule = Schedule::lockstep) {
  return run_test(find_program(program), graph, arguments, schedule);
}

template <class P>
Result run_test(const TestGraph& graph, const Arguments& arguments = {},
                Schedule schedule = Schedule::lockstep) {
  return run_test(entry_for<P>(), graph, arguments, schedule);
}

}  // namespace blockgraph
