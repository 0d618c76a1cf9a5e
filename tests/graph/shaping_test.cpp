#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

std::string shaped(const std::string& text, const GraphOptions& options) {
  const Sandbox box;
  GraphOptions with_vertices = options;
  if (!options.filter.empty())
    with_vertices.read.vertices =
        box.write("v.csv", "id,age,label\na,9,child\nb,18,\nc,40,adult\nd,,adult\n");
  return edges_text(load(box.write("e.csv", text), with_vertices));
}

TEST_CASE("read as undirected, an edge and its mirror of equal weight are one") {
  const std::string text = "1,2,5\n2,1,5\n1,2,5\n2,1,7\n3,3,1\n3,3,1\n";
  CHECK(shaped(text, {.directed = false}) == "1>2:5 1>2:5 2>1:7 3>3:1 3>3:1");
  CHECK(shaped(text, {.directed = true}) == "1>2:5 2>1:5 1>2:5 2>1:7 3>3:1 3>3:1");
}

TEST_CASE("simplify keeps the lightest edge and no loop") {
  const std::string text = "1,2,5\n2,1,3\n1,2,4\n3,3,1\n";
  CHECK(shaped(text, {.directed = true, .simplify = true}) == "2>1:3 1>2:4");
  CHECK(shaped(text, {.directed = false, .simplify = true}) == "2>1:3");
}

TEST_CASE("filters choose edges and vertices by their attributes") {
  const std::string text =
      "source,target,label,weight\na,b,road,1\nb,c,rail,2\nc,d,dirt road,3\nd,a,,-4\n";
  const auto filtered = [&](const std::string& filter) {
    return shaped(text, {.directed = true, .filter = {filter}});
  };
  CHECK(filtered("edge.label == road") == "a>b:1");
  CHECK(filtered("edge.label != road") == "b>c:2 c>d:3 d>a:-4");
  CHECK(filtered("edge.label in (rail, 'dirt road') and weight < 3") == "b>c:2");
  CHECK(filtered("age >= 18") == "b>c:2");
  CHECK(filtered("vertex.label=adult") == "c>d:3");
  CHECK_REFUSED(UsageError, filtered("label == road"), "edge.label or vertex.label");
  CHECK_REFUSED(UsageError, filtered("aeg > 1"), "Did you mean 'age'?");
  CHECK_REFUSED(UsageError, filtered("age 18"), "expected one of ==");
  CHECK_REFUSED(InputError, filtered("vertex.label > 3"), "has the value 'adult'");
}

TEST_CASE("only attributes that are asked for are kept") {
  const Sandbox box;
  const auto path = box.write("e.csv", "source,target,colour,since\na,b,red,1999\n");
  CHECK(load(path).edge_attributes.empty());
  const Graph graph = load(path, {.read = {.attributes = {"since"}}});
  REQUIRE(graph.edge_attributes.size() == 1);
  CHECK(graph.edge_attributes[0].number(0) == 1999);
}

}  // namespace
}  // namespace blockgraph::tests
