// The engine inside an application: a graph built in memory, a built-in program, and one of its
// own.
#include <iostream>

#include <blockgraph/blockgraph.hpp>

using namespace blockgraph;

struct Degree : Program<std::uint32_t> {
  void compute(Step& step) const {
    for (const Vertex v : step.graph().owned()) step.values()[v] = step.graph().degree(v);
  }
};

int main() {
  GraphBuilder builder{Direction::undirected};  // Or: Graph graph = load("roads.csv");
  builder.add_edge("home", "park", 3).add_edge("park", "work", 4).add_edge("home", "work", 9);
  BlockGraph blocks = partition(builder.build(), {.blocks = 2});

  const Result paths = run(blocks, "sssp", {{"source", "home"}});
  std::cout << "home to work: " << paths.number("work") << "\n";

  const Result degrees = run<Degree>(blocks, {}, {.workers = 2, .transport = Transport::processes});
  std::uint32_t ends = 0;
  for (const std::uint32_t degree : degrees.values<std::uint32_t>()) ends += degree;
  std::cout << "edge ends: " << ends << "\n";
}
