// The readers of XML, RDF and grids.
#include "blockgraph/graph/documents.hpp"

#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

Graph parsed(const std::string& name, const std::string& text) {
  return parse_graph(name, text, {.all_attributes = true});
}
Graph loaded(const std::filesystem::path& path) {
  return read_graph({path}, {.all_attributes = true});
}

std::string column(const Graph& graph, const char* name) {
  std::string all;
  for (std::size_t v = 0; v < graph.vertex_count(); ++v)
    all += find_attribute(graph.vertex_attributes, name)->text(v) + "|";
  return all;
}

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

/// A chain of entities in which each holds `width` of the one before.
std::string entities(int count, std::size_t width) {
  std::string text = "<!DOCTYPE a [<!ENTITY e0 'ha'>";
  for (int i = 1; i <= count; ++i)
    text += "<!ENTITY e" + std::to_string(i) + " '" +
            repeated("&e" + std::to_string(i - 1) + ";", width) + "'>";
  return text + "]><a>&e" + std::to_string(count) + ";</a>";
}

const std::string grid_head = "ncols 3\nnrows 2\nxllcorner 500\nyllcorner 700\ncellsize 10\n";

}  // namespace

TEST_CASE("an XML document is a tree with each element's own text") {
  const Graph graph = parsed(
      "d.xml",
      "<a xmlns='urn:x' k='v' l=' w'>\r\none<b>t<!-- -->wo</b>3 <![CDATA[<4>]]>\r\n<c/></a>");
  CHECK(edges_text(graph) == "1>2 1>3");
  CHECK(column(graph, "tag") == "a|b|c|");
  CHECK(column(graph, "line") == "1|2|3|");
  CHECK(column(graph, "values") == "v w|||");
  CHECK(column(graph, "text") == "one 3 <4>|two||");
  CHECK(column(graph, "offset") == "|4|10|");
  CHECK(column(parsed("d", "<?xml version='1.0' encoding='windows-1252'?><a>\x80\xe9</a>"),
               "text") == "€é|");
  CHECK(edges_text(parsed(
            "d.xml",
            "<!-- <a> --><graphml><graph><edge source='x' target='y'/></graph></graphml>")) ==
        "x>y");
  CHECK_REFUSED(InputError, parsed("d.xml", "<rdf:RDF/>"), "Turtle or N-Triples");
}

TEST_CASE("only the DTD beside a document is opened") {
  const Sandbox box;
  box.shell(
      "mkdir in && echo '<!ENTITY u \"far\">' | tee far.dtd >in/notes.txt && ln -s ../far.dtd "
      "in/link.dtd");
  box.write("in/near.dtd",
            "<!ENTITY u '&#252;'><!ENTITY w '&missing;'><!ENTITY % more SYSTEM 'other.dtd'>%more;");
  box.write("in/other.dtd", "<!ENTITY other 'x'>");
  box.write("in/bad.dtd", "\n<!ENTITY>");
  const auto with = [&](const std::string& dtd, const std::string& body) {
    return loaded(box.write("in/d.xml", "<!DOCTYPE a SYSTEM '" + dtd + "'>\n" + body));
  };
  CHECK(column(with("near.dtd", "<a>M&u;ller</a>"), "text") == "Müller|");
  CHECK(column(with("some/folder/near.dtd", "<a k='&u;&amp;&#65;'/>"), "values") == "ü&A|");
  CHECK(column(with("absent.dtd", "<a>plain</a>"), "text") == "plain|");
  for (const std::string& dtd : {std::string{"../far.dtd"}, (box / "far.dtd").string(),
                                 std::string{"link.dtd"}, std::string{"notes.txt"}}) {
    CHECK_REFUSED(InputError, with(dtd, "<a>&u;</a>"),
                  "d.xml:2: the entity 'u' is not defined, and the DTD");
    CHECK_REFUSED(InputError, with(dtd, "<a k='&u;'/>"), "d.xml:2: the entity 'u' is not defined");
  }
  CHECK_REFUSED(InputError, with("near.dtd", "<a>&other;</a>"), "'other' is not defined");
  CHECK_REFUSED(InputError, with("near.dtd", "<a k='&w;'/>"), "'missing' is not defined");
  CHECK_REFUSED(InputError, with("bad.dtd", "<a/>"), "bad.dtd:2: the XML is malformed");
  CHECK_REFUSED(
      InputError,
      loaded(box.write("in/d.xml", "<!DOCTYPE a [<!ENTITY e SYSTEM 'notes.txt'>]><a>&e;</a>")),
      "no other file is read");
}

TEST_CASE("malformed and outsize XML is refused at its line") {
  CHECK_REFUSED(InputError, parsed("d.xml", "<a>\n<b>\n</a>"),
                "d.xml:3: the XML is malformed: mismatched tag");
  CHECK_REFUSED(InputError, parsed("d.xml", ""), "d.xml:1: the XML is malformed");
  CHECK_REFUSED(InputError, parsed("d.xml", repeated("<a>", 5000)), "limit of 4096");
  CHECK_REFUSED(InputError, parsed("d.xml", entities(12, 10)), "100 times its size");
  CHECK_REFUSED(InputError, parsed("d.xml", entities(2000, 1)), "refer to others");
  CHECK(column(parsed("d.xml", entities(1000, 1)), "text") == "ha|");
  CHECK_REFUSED(InputError,
                parsed("d.xml", "<!DOCTYPE a [<!ATTLIST b k CDATA '" + repeated("x", 9000) +
                                    "'>]><a>" + repeated("<b/>", 2000) + "</a>"),
                "100 times its size");
  CHECK_REFUSED(InputError, parsed("d.xml", "<a k='" + std::string(18 << 20, 'x')),
                "limit of 16 MiB");
}

TEST_CASE("every syntax of RDF gives the same labelled graph") {
  const std::string triples =
      "<e:a> <e:p> <e:b> .\n<e:a> <e:name> \"Zo\\u00EB\\n\\tZ\"@en .\n<e:b> <e:q> _:b1 .\n<e:a> "
      "<e:age> \"7\"^^<e:int> .\n<e:a> <e:p> <e:b> .\n";
  const std::string turtle =
      "e:a e:age 7 ; e:p e:b ; e:name \"\"\"Zoë\r\nZ\"\"\" .\ne:b e:q _:b1 .";
  for (const Graph& graph :
       {parsed("g.nt", triples), parsed("g", "\xef\xbb\xbf# note\r\n" + triples),
        parsed("g.nq", triples + "<e:b> <e:q> _:b1 <e:graph> ."),
        parsed("g", "@prefix e: <e:> .\n" + turtle),
        parsed("g.trig", "PREFIX e: <e:>\ne:g {" + turtle + "}")}) {
    CHECK(graph.directed());
    CHECK(edges_text(graph) == "e:a>e:b e:b>_:b1");
    CHECK(graph.edge_attributes.at(0).text(1) == "e:q");
    CHECK(column(graph, rdf_attribute::literals) == "|\"7\"\te:age\n\"Zoë Z\"\te:name||");
  }
  CHECK(edges_text(parsed("g.ttl", "<> <p> <#b> . @base <e://h/d/> . <a> <p> [ <p> _:B1 ] .")) ==
        "<>>#b e://h/d/a>_:[1] _:[1]>_:B1");

  const Sandbox box;
  const std::string part = "_:x <e:p> <e:a> .\n<e:a> <e:p> ";
  const Graph parts =
      read_graph({box.write("1.nt", part + "\"1\" ."), box.write("2.nt", part + "\"2\" .")},
                 {.all_attributes = true});
  CHECK(edges_text(parts) == "_:x>e:a _:x@2>e:a");
  CHECK(column(parts, rdf_attribute::literals) == "||\"1\"\te:p\n\"2\"\te:p|");
}

TEST_CASE("relative IRIs resolve as RFC 3986 says") {
  for (const auto& [relative, whole] :
       std::vector<std::pair<std::string, std::string>>{{"<x/../y>", "e://h/d/y"},
                                                        {"<./x/./y/.>", "e://h/d/x/y/"},
                                                        {"</x/../../y?a/../b>", "e://h/y?a/../b"},
                                                        {"<x//y>", "e://h/d/x//y"},
                                                        {"<>", "e://h/d/f"},
                                                        {"p:y", "e://h/d/y"}}) {
    CHECK(edges_text(parsed("g.ttl", "@base <e://h/d/f#g> . @prefix p: <x/../> . <e:a> <e:p> " +
                                         relative + " .")) == "e:a>" + whole);
  }
}

TEST_CASE("a long file of N-Quads keeps every statement, and its line numbers") {
  for (const std::string end : {"\n", "\r\n", " # note\n"}) {
    std::string text;
    for (int i = 0; i < 2 * 4096; ++i)
      text.append("_:a <e:p> <e:").append(std::to_string(i)).append("> <e:g> .").append(end);
    CHECK(parsed("g.nq", text).edge_count() == 8192);
    CHECK_REFUSED(InputError, parsed("g.nq", text + "<e:a> ."), "g.nq:8193: ");
  }
}

TEST_CASE("a quote in a long string of Turtle may come before an escape") {
  const std::string before = "# it's \"\"\"\\\n<e:a#'> <e:p> \"\", '\\'\"\"\"', \"\\t#\", ";
  const Graph graph = parsed("g.ttl", before + R"("""1"\t2""\\3\"""", )" + std::string(3, '\'') +
                                          R"(4'\u0035")" + std::string(3, '\'') + " .");
  CHECK(column(graph, rdf_attribute::literals) ==
        "\" #\"\te:p\n\"\"\te:p\n\"'\"\"\"\"\te:p\n\"1\" 2\"\"\\3\"\"\te:p\n\"4'5\"\"\te:p|");
}

TEST_ON_DATA("the N-Triples and Turtle of schema.org hold the same literals") {
  const auto literals = [](const std::string& suffix) {
    return column(loaded(data_folder() / ("keyword/rdf/schemaorg-current-https" + suffix)),
                  rdf_attribute::literals);
  };
  CHECK((literals(".nt") == literals(".ttl")));
}

TEST_CASE("malformed and outsize RDF is refused at its line") {
  const std::string good = "<e:a> <e:p> <e:b> .\n";
  for (const std::string name : {"g.nt", "g.nq", "g.ttl", "g.trig"}) {
    for (const std::string bad :
         {"<e:a> <e:p> .\n", "<e:a b> <e:p> <e:c> .\n", "<e:a> <e:p> \"open .\n",
          "<e:a> <e:p> x:y .\n", "\"a\" <e:p> <e:b> .\n", "} ?\n", "<e:a> <e:p> \"\xe9t\" .\n"}) {
      INFO(bad);
      CHECK_REFUSED(InputError, parsed(name, std::string{good}.append(bad).append(good)),
                    name + ":2: ");
    }
    for (const std::string cut : {"<e:a", "<e:a> ", "<e:a> <e:p> <e:c>", "<e:a> <e:p> \"c"}) {
      INFO(cut);
      CHECK_REFUSED(InputError, parsed(name, good + cut), name + ":2: ");
    }
  }
  CHECK_REFUSED(InputError, parsed("g.ttl", "_:B1 <e:p> _:b1 ."), "Rename one kind");
  for (const std::string bracket : {"[ <e:p> ", "(", "( 1 [] ", "[ <e:p> [], () ; <e:q> ("}) {
    CHECK_REFUSED(InputError, parsed("g.ttl", "<e:a> <e:p> " + repeated(bracket, 100000)),
                  "limit of 256");
    CHECK_REFUSED(InputError, parsed("g.ttl", repeated(bracket, 100000)), "limit of 256");
  }
  CHECK(parsed("g.ttl", "<e:a> <e:p> (" + repeated("1 [] [ <e:p> (2) ] ", 1000) + ") .")
            .edge_count() == 7001);
}

TEST_CASE("a grid reads the same however it was saved") {
  for (const std::string& text :
       {grid_head + "1 2.5 3\n4 -9999 6\n",
        grid_head + "NODATA_value -3.4028235e38\n1 2.5\n3 4 -3.40282e+38 6",
        std::string{"\xef\xbb\xbfNCOLS\t3\r\nNROWS 2\r\n\r\nXLLCENTER 505,0\r\nYLLCENTER 705\r\ndx "
                    "10\r\ndy 10\r\nnodata_value nan\r\n 1 2,5 3 \r\n\r\n 4 NaN 6\r\n"}}) {
    const Graph graph = parsed("g.txt", text);
    CHECK(column(graph, "grid") == "3 2 500 700 10 10 auto auto|");
    CHECK(column(graph, "heights") == "1 2.5 3 4 - 6 |");
  }
}

TEST_CASE("a .prj file gives a grid its units") {
  const Sandbox box;
  const auto grid = box.write("g.asc", grid_head + "1 2 3\n4 5 6\n");
  const std::string globe =
      R"(GEOGCS["WGS 84",DATUM["D",SPHEROID["S",6378137,298.257]],UNIT["Degree",0.01745]])";
  for (const auto& [projection, units] : std::vector<std::pair<std::string, std::string>>{
           {globe, "degrees auto"},
           {"PROJCS[\"UTM\"," + globe + ",UNIT[\"Meter\",1]]", "metres auto"},
           {"PROJCS[\"State\"," + globe + R"(,UNIT["Foot_US",0.3048]],VERTCS["V",UNIT["Meter",1]])",
            "us-feet metres"},
           {"PROJCS[\"Wide\"," + globe + ",UNIT[\"Kilometer\",1000]]", "other auto"},
           {"Projection    GEOGRAPHIC\r\nUnits         DD\r\nZunits        NO\r\n", "degrees auto"},
           {"Projection    UTM\nZunits        FEET\nUnits         METERS\n", "metres feet"}}) {
    box.write("g.prj", projection);
    CHECK(column(loaded(grid), "grid") == "3 2 500 700 10 10 " + units + "|");
  }
}

TEST_CASE("a malformed grid is refused at its line") {
  CHECK_REFUSED(InputError, parsed("g.asc", grid_head + "1 2 3\n4 x 6\n"),
                "g.asc:7: the height 'x'");
  CHECK_REFUSED(InputError, parsed("g.asc", grid_head + "1 2 3\n4 5\n"),
                "g.asc:7: this row has 2 heights");
  CHECK_REFUSED(InputError, parsed("g.asc", grid_head + "1 2 3\n"),
                "g.asc:6: the heights end here");
  CHECK_REFUSED(InputError, parsed("g.asc", grid_head + "1 2 3\n4 5 6\n7 8 9\n"),
                "g.asc:8: there are more");
  CHECK_REFUSED(InputError, parsed("g.asc", grid_head + "1 2 3\n4 -32768 6\n"),
                "g.asc:7: the height '-32768' looks like a mark");
  CHECK_REFUSED(InputError, parsed("g.asc", "My hills\n" + grid_head), "g.asc:1: expected heights");
  CHECK_REFUSED(InputError, parsed("g.asc", "ncols 3\nnrows 2\n1 2 3\n"),
                "g.asc:3: the header of an ESRI ASCII grid needs cellsize");
  CHECK_REFUSED(InputError, parsed("g.asc", "ncols 3\ncellsize 0\n"), "g.asc:2: cellsize is '0'");
  CHECK_REFUSED(InputError,
                parsed("g.asc", "ncols 1e6\nnrows 1e6\nxllcorner 0\nyllcorner 0\ncellsize 1\n1"),
                "Crop the grid");
}

}  // namespace blockgraph::tests
