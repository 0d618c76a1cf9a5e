#include <set>

#include <fmt/core.h>

#include "blockgraph/io/write_graph.hpp"
#include "blockgraph/support/random.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

std::string edges_of(const std::string& name, const std::string& text) {
  return edges_text(parse_graph(name, text));
}

TEST_CASE("each format gives its edges, weights and isolated vertices") {
  const std::vector<std::pair<std::string, std::string>> files{
      {"g", "c note\np sp 4 2\na 1 2 5\na 2 3 1\n"},
      {"g", "%%MatrixMarket matrix coordinate real general\n% note\n4 4 2\n1 2 5.0\n2 3 1\n"},
      {"g", "*Vertices 4\n1 \"a b\"\n*Arcs\n1 2 5\n2 3\n"},
      {"g", "1\t1 2 5\n2\t1 3 1\n4\t0\n"},
      {"g",
       "graph [ directed 1 node [ id 4 ] edge [ source 1 target 2 value 5 g [ x 1 ] ]\nedge [ "
       "target 3 source 2 value 1 ] ]"},
      {"g",
       "<graphml><key id='w' for='edge' attr.name='weight'><default>1</default></key><graph "
       "edgedefault='directed'><node id='4'/>"
       "<edge source='1' target='2'><data key='w'> 5 </data></edge><edge source='2' "
       "target='3'/></graph></graphml>"}};
  for (const auto& file : files) {
    CAPTURE(file.second);
    const Graph graph = parse_graph(file.first, file.second);
    CHECK(edges_text(graph) == "1>2:5 2>3:1");
    CHECK(ids_text(graph.ids) == "1 2 3 4");
  }
  CHECK(edges_of("g.graph", "3 1 11\n7 3 5\n7\n7 1 5\n") == "1>3:5 3>1:5");
  CHECK(ids_text(parse_graph("g.graph", "4 1\r2\r1\r\r\r").ids) == "1 2 3 4");
  CHECK(edges_of("g.net", "*vertices 2\n*matrix\n0 3\n0 0\n*edgeslist\n1 2\n") ==
        "1>2:3 1>2:1 2>1:1");
  CHECK(edges_of("g.mtx", "%%MatrixMarket matrix coordinate pattern general\n2 3 1\n1 1\n") ==
        "r1>c1");
}

TEST_CASE("counts that disagree with the content, and malformed documents, are refused") {
  CHECK_REFUSED(InputError, edges_of("g.gr", "p sp 3 2\na 1 2 5\n"),
                "g.gr:1: this line declares 2 arcs, but the file holds 1");
  CHECK_REFUSED(InputError, edges_of("g.gr", "p tw 3 1\n1 4\n"),
                "g.gr:2: in '1 4', expected a vertex number from 1 to 3");
  CHECK_REFUSED(InputError, edges_of("g.graph", "3 1\n2\n1\n"), "declares 3 vertices");
  CHECK_REFUSED(InputError, edges_of("g.graph", "3 1\n2\n3\n\n"), "only one of its ends");
  CHECK_REFUSED(InputError, edges_of("g.mtx", "%%MatrixMarket matrix array real general\n1 1\n1\n"),
                "coordinate");
  CHECK_REFUSED(InputError, edges_of("g.gml", "graph [\nedge [ source 1 ] ]"),
                "g.gml:2: in this edge, an id is empty");
  CHECK_REFUSED(InputError, edges_of("g.gml", "graph [ node [ id 1 ]"), "ends inside 'graph'");
  CHECK_REFUSED(InputError, edges_of("g.graphml", "<graphml>\n<graph>\n<node id='1'></graph>"),
                "g.graphml:3: the XML is malformed");
  CHECK_REFUSED(
      InputError,
      edges_of("g.graphml", "<!DOCTYPE g [<!ENTITY e SYSTEM 'other.txt'>]><graphml>&e;</graphml>"),
      "external entity");
}

TEST_CASE("GraphML has a direction only if it states one") {
  const auto direction = [](const std::string& of_graph, const std::string& of_edge) {
    return parse_graph("g.graphml", "<graphml><graph " + of_graph +
                                        "><edge source='a' target='b' " + of_edge +
                                        "/></graph></graphml>")
        .direction;
  };
  CHECK(direction("", "") == Direction::undeclared);
  CHECK(direction("edgedefault='Undirected'", "") == Direction::undirected);
  CHECK(direction("", "directed='True'") == Direction::directed);
  CHECK_REFUSED(InputError, direction("edgedefault='mutual'", ""), "Write directed or undirected");
  CHECK_REFUSED(InputError, edges_of("g.graphml", "<graphml><graph><locator/></graph></graphml>"),
                "another file");
}

TEST_CASE("sizes and nesting past the limits are refused before anything is built") {
  for (const char* text :
       {"p sp 1000000000000 0\n", "*Vertices 1000000000000\n",
        "%%MatrixMarket matrix coordinate real general\n1000000000000 1000000000000 0\n"}) {
    CHECK_REFUSED(InputError, edges_of("g", text), "the limit is 2,147,483,646");
  }
  CHECK_REFUSED(RunError, parse_graph("g.graph", "50000000 0\n", {.memory_limit = 1e8}),
                "of memory");
  std::string lists = "graph [";
  std::string tags = "<graphml>";
  for (int i = 0; i < 1000; ++i) {
    lists += " a [";
    tags += "<a>";
  }
  CHECK_REFUSED(InputError, edges_of("g", lists), "nest deeper");
  CHECK_REFUSED(InputError, edges_of("g", tags), "nest deeper");
}

/// The arcs, with ids as ranks, since some formats count from 1.
std::multiset<std::tuple<Id, Id, double>> arcs_of(const Graph& graph) {
  std::multiset<std::tuple<Id, Id, double>> arcs;
  for (std::size_t row = 0; row < graph.edge_count(); ++row) {
    arcs.emplace(graph.sources[row], graph.targets[row], weight_at(graph.weights, row));
    if (!graph.directed())
      arcs.emplace(graph.targets[row], graph.sources[row], weight_at(graph.weights, row));
  }
  return arcs;
}

TEST_CASE("generated graphs come back from every format that is written") {
  const Sandbox box;
  for (const std::string& family : family_names()) {
    const Graph graph = generate({family, 8, 5});
    CHECK(edges_text(graph) == edges_text(generate({family, 8, 5})));
    CHECK(edges_text(graph) != edges_text(generate({family, 8, 6})));
    for (const std::string name : {"g.txt", "g.csv", "g.tsv", "g.gr", "g.mtx", "g.graph"}) {
      if (graph.directed() && name == "g.graph") continue;
      INFO(family, " ", name);
      OutputFile file{box / name};
      write_graph(graph, graph_format(name), file);
      file.commit();
      CHECK((arcs_of(load(box / name)) == arcs_of(graph)));
    }
  }
}

TEST_CASE("random string ids come back from quoted CSV, GraphML and GML") {
  const std::vector<std::string> pieces{"a", "Z", "7", " x", ",", ";",
                                        "#", "%", "é", "水", "'", "\""};
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    Random random{seed};
    std::array<std::string, 3> texts{"source,target\n", "<graphml><graph>", "graph [ directed 1\n"};
    std::array<std::string, 2> expected;  // GML has no way to write a quote.
    for (std::uint32_t edges = 1 + random.below(20); edges > 0; --edges) {
      std::array<std::string, 2> plain{"i", "j"};
      std::array<std::string, 2> doubled = plain;
      std::array<std::string, 2> escaped = plain;
      for (std::size_t i = 0; i < 8; ++i) {
        const std::string& piece = pieces[random.below(pieces.size())];
        plain[i % 2] += piece;
        doubled[i % 2] += piece == "\"" ? "\"\"" : piece;
        escaped[i % 2] += piece == "\"" ? "&quot;" : piece;
      }
      texts[0] += fmt::format("\"{}\",\"{}\"\n", doubled[0], doubled[1]);
      texts[1] += fmt::format(R"(<edge source="{}" target="{}"/>)", escaped[0], escaped[1]);
      texts[2] += fmt::format(R"(edge [ source "{}" target "{}" ])", escaped[0], escaped[1]);
      expected[0] += plain[0] + ">" + plain[1] + " ";
      expected[1] += escaped[0] + ">" + escaped[1] + " ";
    }
    CHECK(edges_of("g.csv", texts[0]) + " " == expected[0]);
    CHECK(edges_of("g", texts[1] + "</graph></graphml>") + " " == expected[0]);
    CHECK(edges_of("g", texts[2] + "]") + " " == expected[1]);
  }
}

}  // namespace
}  // namespace blockgraph::tests
