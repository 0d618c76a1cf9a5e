// Tests a program with no reference answer: on any partition and schedule it must agree with itself
// on one block.
#pragma once

#include "blockgraph/job/test_graph.hpp"

namespace blockgraph {

struct CheckOptions {
  std::uint64_t trials = 500;
  std::uint64_t seed = 1;
  std::uint64_t max_rounds = 20'000;
};

struct Counterexample {
  TestGraph graph;
  Arguments arguments;
  RunOptions run;
  Mode mode = Mode::block;
  std::string problem;

  /// What went wrong, and a `run_test` call that shows it.
  std::string describe(const std::string& program) const;
};

/// Tries small random graphs, and shrinks the first that fails until nothing can be taken from it.
/// It chooses vertex parameters and attributes itself; `arguments` gives any others.
std::optional<Counterexample> check_program(const ProgramEntry& program,
                                            const Arguments& arguments = {},
                                            const CheckOptions& options = {});

}  // namespace blockgraph
