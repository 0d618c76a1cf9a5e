#include <sstream>

#include "blockgraph/job/run.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

TEST_ON_DATA("files as real tools wrote them hold what igraph finds in them") {
  const auto folder = data_folder() / "formats";
  std::istringstream rows{read_file(folder / "EXPECTED.tsv")};
  std::string name;
  std::string direction;
  std::getline(rows, name);
  int files = 0;
  for (double vertices = 0, edges = 0, components = 0, largest = 0;
       rows >> name >> direction >> vertices >> edges >> components >> largest; ++files) {
    CAPTURE(name);
    BlockGraph graph = partition(load(folder / name));
    const Result result = run(graph, "wcc");
    CHECK(std::array{"undeclared", "directed", "undirected"}.at(
              static_cast<std::size_t>(graph.graph.direction)) == direction);
    CHECK(graph.graph.vertex_count() == vertices);
    CHECK(load(folder / name, {.directed = false, .simplify = true}).edge_count() == edges);
    CHECK(cell_number(result.fact("components")) == components);
    CHECK(cell_number(result.fact("largest")) == largest);
  }
  CHECK(files > 30);
  CHECK(load(folder / "mtx/lp_afiro.mtx").vertex_count() == 27 + 51);
}

}  // namespace
}  // namespace blockgraph::tests
