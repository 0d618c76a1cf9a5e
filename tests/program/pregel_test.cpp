#include "blockgraph/pregel.hpp"

#include "blockgraph/testing.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

/// Each superstep, an edge counts its uses and carries the count. Vertex 1 also writes to the last.
struct Counting : VertexProgram<std::string, std::string, int> {
  using EdgeValue = int;

  void compute(auto& vertex, Messages messages) const {
    std::ranges::sort(messages);
    for (const std::string& message : messages) vertex.value() += message;
    if (vertex.superstep() == 2) vertex.value() += "/" + std::to_string(vertex.total());
    if (vertex.superstep() >= 2) return vertex.vote_to_halt();
    vertex.add(1);
    for (const auto& edge : vertex.edges()) vertex.send(edge, std::to_string(++edge.value));
    if (rank(vertex.id()) == 0) vertex.send(id_at(vertex.vertex_count() - 1), "!");
  }
};

TEST_CASE("edge values last, messages reach any id, and the aggregator shows a superstep later") {
  for (const auto& blocks : {std::vector<std::vector<Name>>{}, {{1}, {2, 3}}, {{1}, {2}, {3}}}) {
    CHECK(table_text(run_test(vertex_entry_for<Counting>(), {{{1, 2}, {2, 3}}, blocks})) ==
          "1=/3 2=12/3 3=!1!2/3");
  }
  CHECK_REFUSED(UsageError, run_test(vertex_entry_for<Counting>(Mode::hybrid), {{{1, 2}}}),
                "order-free");
  CHECK_REFUSED(UsageError, find_program("scc", Mode::vertex), "Run it in block mode");
}

/// A token goes from each id to the next, and each vertex notes the superstep in which it came.
struct Relay : VertexProgram<std::uint64_t, int> {
  static constexpr bool order_free = true;

  void compute(auto& vertex, Messages messages) const {
    vertex.vote_to_halt();
    const std::uint32_t next = rank(vertex.id()) + 1;
    if (messages.empty() && next > 1) return;
    vertex.value() = vertex.superstep();
    if (next < vertex.vertex_count()) vertex.send(id_at(next), 0);
  }
};

TEST_CASE("in hybrid mode a message to an id in the same block arrives in the same superstep") {
  const auto arrivals = [](Mode mode) {
    BlockGraph graph = partition(parse_graph("g.txt", "# directed\n1 2\n3 4\n5 6\n7 8\n"),
                                 {.method = "range", .blocks = 2});
    return table_text(
        run(graph, vertex_entry_for<Relay>(mode), {}, {.schedule = Schedule::lockstep}));
  };
  CHECK(arrivals(Mode::vertex) == "1=0 2=1 3=2 4=3 5=4 6=5 7=6 8=7");
  CHECK(arrivals(Mode::hybrid) == "1=0 2=1 3=1 4=1 5=2 6=2 7=2 8=2");
}

/// Superstep 0 asks for conflicting changes, and superstep 1 sends each id over the edges left.
struct Rewiring : VertexProgram<std::uint32_t> {
  static constexpr bool mutates = true;
  static Value merge(Value a, Value b) { return a + b; }

  void compute(auto& vertex, Messages messages) const {
    const Id first = id_at(0);
    const Id second = id_at(1);
    const Id third = id_at(2);
    for (const Message message : messages) vertex.value() += message;
    if (vertex.superstep() == 1) vertex.broadcast(1);
    if (vertex.superstep() > 0) return vertex.vote_to_halt();
    vertex.add_vertex(vertex.new_id(4), 10);
    if (vertex.id() != first) return;
    vertex.add_edge(second, vertex.new_id(4));  // After the vertex is removed and added again.
    vertex.add_vertex(second, 500);
    vertex.remove_vertex(second);
    vertex.add_edge(first, second);  // After the old edges are removed.
    vertex.remove_edge(first, second);
    vertex.remove_vertex(third);
    vertex.send(third, 7);
    vertex.add_edge(vertex.new_id(4), first);
  }
};

TEST_CASE("removals come before additions, and edges go before and come after their vertices") {
  const ProgramEntry entry = vertex_entry_for<Rewiring>();
  CHECK(table_text(run_test(entry, {{{1, 2}, {1, 2}, {2, 1}, {2, 3}}, {{1, 3}, {2}}})) ==
        "1=1 2=501 8=31");
  CHECK(table_text(run_test(entry, {{{"a", "z"}, {"z", "zz"}}})) == "a=1 new-4=31 z=501");
}

struct Nosy : VertexProgram<int> {
  int respond(int value) const { return value; }
  void compute(auto& vertex, Messages /*messages*/) const {
    vertex.value() = vertex.response(vertex.id());
  }
};

TEST_CASE("a response that was not requested is an error") {
  CHECK_REFUSED(RunError, run_test(vertex_entry_for<Nosy>(), {{{1, 2}}}), "did not request");
}

}  // namespace
}  // namespace blockgraph::tests
