// What partitioners read besides the graph, and what is written for those outside.
#include "blockgraph/job/export.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

std::string blocks_text(const BlockGraph& cut) {
  std::string text = std::to_string(cut.blocks.size()) + ":";
  for (const BlockIndex block : cut.assignment().block_of) text += " " + std::to_string(block);
  return text;
}

TEST_CASE("file takes a block on each line, or a table of vertices and blocks") {
  const Sandbox box;
  const auto from = [&](const std::string& text, BlockIndex blocks = 0) {
    return blocks_text(partition(parse_graph("g.csv", "from,to\na b,c\nc,=d\n"),
                                 {.blocks = blocks, .inputs = {.file = box.write("p", text)}}));
  };
  CHECK(from("2\n0\n1\n") == "3: 2 0 1");
  CHECK(from("1\r\n\r\n0\r\n1", 4) == "4: 1 0 1");
  CHECK(from("vertex\tblock\nc\t1\na b\t0\n=d\t2\n") == "3: 2 0 1");
  CHECK(from("Vertex;Block\nc;1\na b;0\n'=d;2\n") == "3: 2 0 1");
  CHECK(from("block,vertex\n1,c\n0,a b\n2,=d\n") == "3: 2 0 1");
  CHECK(from("part,town\n1,c\n0,a b\n2,=d\n") == "3: 2 0 1");
  CHECK(from("sep=,\nMy blocks\nsize,Block,id\n7,1,c\n7,0,a b\n7,2,=d\n") == "3: 2 0 1");
  CHECK_REFUSED(InputError, from("p,q,r\nc,1,1\n"), "p:1: cannot tell which columns");
  CHECK_REFUSED(InputError, from("0\n1\n"),
                "blocks to 2 vertices, but the graph has 3: 'c' has none");
  CHECK_REFUSED(InputError, from("0\n1\n1\n1\n"), "blocks to 4 vertices, but the graph has 3");
  CHECK_REFUSED(InputError, from("0\n-1\n1\n"), "p:2: in '-1', a block must be a whole number");
  CHECK_REFUSED(InputError, from("0\n2\n1\n", 2),
                "from 0 to 1. Correct the row, or leave out --blocks");
  CHECK_REFUSED(InputError, from("c,0\ne,1\n"), "p:2: in 'e,1', the graph has no vertex 'e'");
  CHECK_REFUSED(InputError, from("c,0\nc,1\n"), "p:2: in 'c,1', the vertex has a block already");
  CHECK_REFUSED(UsageError, partitioner_for({.method = "file"}), "--partition-file");
  CHECK_REFUSED(UsageError, partitioner_for({.method = "hash", .inputs = {.file = "p"}}),
                "reads no --partition-file");
}

TEST_CASE("2d takes coordinates from a file, from the one beside the graph, or from attributes") {
  const Sandbox box;
  const auto roads = box.write("g.gr", "p sp 4 2\na 1 2 1\na 3 4 1\n");
  const auto cut = [&](const PartitionInputs& inputs, const std::string& vertices = {}) {
    const ReadOptions read{.vertices = vertices.empty() ? "" : box.write("v.csv", vertices)};
    return blocks_text(
        prepare({{roads}, {}, {.read = read}}, {.method = "2d", .blocks = 4, .inputs = inputs})
            .graph);
  };
  CHECK_REFUSED(UsageError, cut({}), "--coordinates");
  CHECK(cut({}, "id,Lat,Lon\n1,9,9\n2,0,9\n3,9,0\n4,0,0\n") == "4: 3 2 1 0");
  CHECK(cut({.axes = {"b", "a"}}, "id,a,b\n1,9,9\n2,9,0\n3,0,9\n4,0,0\n") == "4: 3 1 2 0");
  CHECK_REFUSED(UsageError, cut({.axes = {"east", "nroth"}}, "id,east,north\n1,9,9\n"),
                "Did you mean 'north'?");
  CHECK_REFUSED(InputError, cut({}, "id,x,y\n1,9,9\n"),
                "no coordinates for 3 vertices, such as '2'");
  CHECK(cut({.coordinates = box.write("p.csv", "id,x,y\n1,0,0\n2,0,1.5\n3,1,0\n4,1,1\n")}) ==
        "4: 0 1 2 3");
  for (const char* text :
       {"x,y,id\n0,0,1\n0,1.5,2\n1,0,3\n1,1,4\n", "east,north,id\n0,0,1\n0,1.5,2\n1,0,3\n1,1,4\n",
        "sep=;\nTowns\nid;lat;z;lon\n1;0;9;0\n2;1,5;9;0\n3;0;9;1\n4;1;9;1\n"}) {
    CAPTURE(text);
    CHECK(cut({.coordinates = box.write("p.csv", text)}) == "4: 0 1 2 3");
  }
  CHECK_REFUSED(InputError, cut({.coordinates = box.write("p.csv", "id,p,q,r\n1,0,0,0\n")}),
                "Call them id, x and y");
  box.write("g.co", "c a map\np aux sp co 4\nv 1 -5 7\nv 2 -5 3\nv 3 -9 7\nv 4 -9 3\n");
  CHECK(cut({}) == "4: 3 2 1 0");
  box.write("g.co", "p aux sp co 4\nv 1 -5 7\nv 2 -5\n");
  CHECK_REFUSED(InputError, cut({}), "g.co:3: in 'v 2 -5', expected 'v ID X Y'");
}

TEST_CASE("an exported graph is symmetric and simple, and counts the edges that it merges") {
  const Sandbox box;
  const GraphSource source{{box.write("g.txt", "# directed\nb a\na b\nb c\nc c\nd d\n")}};
  export_metis(source, {box / "g.graph", box / "ids.tsv"});
  CHECK(read_file(box / "g.graph") == "4 2 001\n2 2\n1 2 3 1\n2 1\n\n");
  CHECK(read_file(box / "ids.tsv") == "vertex\tnumber\na\t1\nb\t2\nc\t3\nd\t4\n");
  export_metis(source, {box / "g.graph", box / "ids.tsv", Balance::both});
  CHECK(read_file(box / "g.graph") == "4 2 011 2\n1 1 2 2\n1 2 1 2 3 1\n1 1 2 1\n1 1\n");
  CHECK(load(box / "g.graph").edge_count() == 2);
  CHECK_REFUSED(UsageError, export_metis({{box / "g.graph"}}, {box / "g.graph", box / "ids.tsv"}),
                "which it would replace");
}

}  // namespace
}  // namespace blockgraph::tests
