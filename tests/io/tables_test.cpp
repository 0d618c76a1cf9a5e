#include <boost/algorithm/string/replace.hpp>

#include "blockgraph/support/random.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

std::string csv(const std::string& text, const ReadOptions& options = {}) {
  return edges_text(parse_graph("g.csv", text, options));
}
std::string list(const std::string& text, const ReadOptions& options = {}) {
  return edges_text(parse_graph("g.txt", text, options));
}

TEST_CASE("a table saved in any usual way reads as the clean one does") {
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): the formatter splits the long literals.
  const std::vector<std::string> saved{
      "source,target,weight\nNew York,Zürich,1.5\nZürich,東京,2\n",
      "source,target,weight\nNew York,Zürich,1.5\nZürich,東京,2",
      "\xef\xbb\xbfSource,TARGET,Weight\n\n New York , Zürich\xc2\xa0,1.5\n,,\nZürich,東京,2,\n\n",
      "source;target;weight\nNew York;Zürich;1,5\nZürich;東京;2,0\n",
      "sep=;\nsource;target;weight\nNew York;Zürich;1,5\nZürich;東京;2\n",
      "source\ttarget\tweight\nNew York\tZürich\t1.5\nZürich\t東京\t2\n",
      "\"from\",\"to\",\"weight\"\n\"New York\",Zürich,\"1,5\"\nZürich,\"東京\",\"2\"\n",
      "Flights, winter\nExported today,,\n\nsource,target,weight\nNew "
      "York,Zürich,1.5\nZürich,東京,2\n",
      ",weight,to,from\n0,1.5,Zürich,New York\n1,2,東京,Zürich\n",
      "~id,~from,~to,weight:Double\ne1,New York,Zürich,1.5\ne2,Zürich,東京,2\n",
      "note,:END_ID,:START_ID,weight:float\n\"a\n\"\"b\"\"\",Zürich,New York,1.5\n,東京,Zürich,2\n",
      "src,dst,cost\nNew York,Zürich,1.5\nsrc,dst,cost\n# a remark\nZürich,東京,2\n",
      "New York,Zürich,1.5\nZürich,東京,2\n",
      "New York,Zürich,,1.5\nZürich,東京,,2\n",
      "from,to,weight\nNew York,Zürich,1.5\n\357\273\277from,to,weight\nZürich,東京,2\n",
      "here,there,weight\nNew York,Zürich,1.5\nZürich,東京,2\n"};
  // NOLINTEND(bugprone-suspicious-missing-comma)
  for (const std::string& text : saved) {
    for (const char* line_end : {"\n", "\r\n", "\r", "\r\r\n"}) {
      CAPTURE(text);
      CHECK(csv(boost::replace_all_copy(text, "\n", line_end)) ==
            "New York>Zürich:1.5 Zürich>東京:2");
    }
  }
}

TEST_CASE("rows of plain numbers read the same among rows of any other kind") {
  const std::array<std::string, 8> ids{"0",          "7",          "007", "12345678",
                                       "2147483647", "2147483648", "-3",  "123456789012"};
  const std::array<std::string, 4> weights{"0", "25", "2.5", "4000000000"};
  const std::array<std::string, 5> ends{"\n", "\r\n", " \n", "\n\n", "\n# a remark\n"};
  Random random{9};
  const auto any_of = [&](const auto& all) { return all[random.below(all.size())]; };
  for (const std::string separator : {" ", "\t", ",", ";"}) {
    for (const bool weighted : {false, true}) {
      std::string text = "from" + separator + "to" + (weighted ? separator + "weight\n" : "\n");
      std::string quoted = text;
      for (int row = 0; row < 300; ++row) {
        const std::string source = any_of(ids);
        const std::string rest =
            separator + any_of(ids) + (weighted ? separator + any_of(weights) : "") + any_of(ends);
        text.append(source).append(rest);
        quoted.append("\"").append(source).append("\"").append(rest);
      }
      CHECK(list(text) == list(quoted));
      CHECK_REFUSED(InputError, list(text + "5\n"),
                    "g.txt:" + std::to_string(std::ranges::count(text, '\n') + 1) + ":");
    }
  }
}

TEST_CASE("an edge list typed in any usual way reads as the clean one does") {
  for (const char* text :
       {"1 2 0.5\n2 3 4\n", "  1\t2   0.5  \n\n2 3\t4 # last\n", "1 2 0,5\n2 3 4\n",
        "1 2\t0.5\n2 3\t4\n", "1\t\t2\t0.5\n2\t\t3\t4\n", "My little test graph\n1 2 0.5\n2 3 4\n",
        "from to weight\n1 2 0.5\n2 3 4\n",
        "Edges from here to there\na b weight\n1 2 0.5\n2 3 4\n", "% note\n1,2,0.5\n2,3,4\n",
        "#source,target,weight\n1,2,0.5\n2,3,4\n",
        "1 2 {'weight': 0.5, 'a': 1}\n2 3 {'a': 1, 'weight': 4}\n",
        "# weight source target\n0.5 1 2\n4 2 3\n"}) {
    CAPTURE(text);
    CHECK(list(text) == "1>2:0.5 2>3:4");
  }
}

TEST_CASE("ids that look like a header or a comment are still ids") {
  CHECK(list("v1 v2\nv3 v4\n") == "v1>v2 v3>v4");
  CHECK(csv("from,to\nto,be\nfar,from\n") == "to>be far>from");
  CHECK(csv("from,to\n\" a\",a\n") == " a>a");
  CHECK(list("Our social network\nann bob\nbob cy\n") == "ann>bob bob>cy");
  CHECK(list("a b\nc d\n") == "a>b c>d");
  CHECK(csv("source,target\n#cats,#dogs\n") == "#cats>#dogs");
  CHECK(csv("from,to\n5\" pipe,\"x, y\"\n") == "5\" pipe>x, y");
  CHECK(csv(":START_ID(Person),:END_ID(Film)\n1,1\n") == "Person:1>Film:1");
  CHECK(list("% bip unweighted\n1 1\n") == "r1>c1");
}

TEST_CASE("what is ambiguous is asked about, and the flag settles it") {
  CHECK_REFUSED(InputError, csv("red,green\nblue,pink\n"), "--no-header");
  CHECK(csv("red,green\nblue,pink\n", {.header = true}) == "blue>pink");
  CHECK(csv("red,green\nblue,pink\n", {.header = false}) == "red>green blue>pink");
  for (const char* text :
       {"from to\nto be\n", "buyer,seller\nann,bob\n", "My graph\n\nann bob\nbob cy\n"}) {
    CHECK_REFUSED(InputError, list(text), "--no-header");
  }
  CHECK_REFUSED(InputError, list("0 1 2 3\n1 0 2 4\n2 0 1 5\n"), "--format adjacency");
  CHECK_REFUSED(InputError, csv("year,buyer,shop\n1999,x,y\n"), "--source-column");
  CHECK(csv("year,buyer,shop\n1999,x,y\n", {.source_column = "shop", .target_column = "2"}) ==
        "y>x");
  CHECK_REFUSED(InputError, list("1 2 3 4\n2 1\n"), "--format adjacency");
  CHECK_REFUSED(InputError, list("1 2 3\n2 1 3\n3 1 2\n"), "--format adjacency");
  CHECK(list("1 2 3 4\n2 1\n", {.format = "adjacency"}) == "1>2 1>3 1>4 2>1");
  CHECK(csv("from;to;weight\na;b;1,500\n") == "a>b:nan");
  CHECK(csv("from;to;weight\na;b;1,500\n", {.decimal_comma = true}) == "a>b:1.5");
}

TEST_CASE("a bad row gives its file, its line and its text") {
  CHECK_REFUSED(InputError, list("1 2\r\n\r\n3\r\n4 5\r\n"), "g.txt:3: in '3', expected two ids");
  CHECK_REFUSED(InputError, csv("from,to\n\"a\nb\",c\n,d\n"), "g.csv:4: in ',d', an id is empty");
  CHECK_REFUSED(InputError, csv("from,to\na,b,c\nd,e\n"),
                "g.csv:2: in 'a,b,c', there are 3 fields");
  CHECK_REFUSED(InputError, csv("from,to\na,b\n\"c,d\ne,f\n"),
                "g.csv:3: in '\"c,d', a quote opens");
  CHECK_REFUSED(InputError, list("# Nodes: 3 Edges: 5\n1 2\n2 3\n"),
                "g.txt:1: this line declares 5 edges");
  CHECK_REFUSED(InputError,
                csv(std::string{"\xff\xfe"
                                "1\0,\0"
                                "2\0",
                                8}),
                "UTF-16");
  CHECK_REFUSED(InputError, list("1 " + std::string(70'000, 'x') + "\n"), "the limit is 65536");
}

TEST_CASE("ids that may be slips are pointed out") {
  const auto note = [](const char* text) { return parse_graph("g.txt", text).origin.notes.at(0); };
  CHECK(note("1 2.0\n2 3.0\n").contains("'2.0' and '2' are different"));
  CHECK(note("1 2\n2 3\nTotal 4\n").contains("such as 'Total'"));
}

TEST_CASE("skipped rows are counted") {
  const Graph graph = parse_graph("g.csv", "from,to\na,b\n,c\nd\ne,f\n", {.skip_bad_rows = true});
  CHECK(edges_text(graph) == "a>b e>f");
  CHECK(graph.origin.notes.at(0).starts_with("skipped 2 bad rows. The first: g.csv:3"));
}

TEST_CASE("rows keep their order and their line numbers across chunks") {
  for (const char* line_end : {"\n", "\r\n", "\r"}) {
    std::string text = std::string{"from,to,note"} + line_end;
    constexpr std::uint32_t rows = 150'000;
    for (std::uint32_t i = 0; i < rows; ++i)
      text += std::to_string(i) + ",0,\"two" + line_end + "lines\"" + line_end;
    const Graph graph = parse_graph("g.csv", text);
    std::uint32_t next = 0;
    CHECK(graph.sources.size() == rows);
    CHECK(std::ranges::all_of(graph.sources, [&](Id id) { return rank(id) == next++; }));
    CHECK_REFUSED(InputError, csv(text + "bad"), "g.csv:300002:");
  }
}

TEST_CASE("direction comes from the first comment that states it, or from the columns") {
  const auto direction = [](const std::string& text) {
    return parse_graph("g.txt", text).direction;
  };
  CHECK(direction("1 2\n") == Direction::undeclared);
  CHECK(direction("# Directed graph\n# of undirected edges\n1 2\n") == Direction::directed);
  for (const char* comment :
       {"# an Undirected graph", "% sym positive", "# directed: false", "# not directed"}) {
    CHECK(direction(comment + std::string{"\n1 2\n"}) == Direction::undirected);
  }
  CHECK(direction("Source,Target,Type\n1,2,Undirected\n") == Direction::undirected);
  CHECK(csv("Source,Target,Type\n1,2,Undirected\n2,3,Directed\n") == "1>2 2>3 2>1");
}

TEST_CASE("a row that starts like a comment is read or refused, and never dropped") {
  const Graph graph = parse_graph("g.csv", "source,target\na,b\n# 1 fan,c\n% off,d\n");
  CHECK(edges_text(graph) == "a>b # 1 fan>c % off>d");
  CHECK(graph.origin.notes.at(0).ends_with("g.csv:3: '# 1 fan,c'"));
  CHECK(csv("from\tto\n# 1 fan\tc\n") == "# 1 fan>c");
  CHECK(csv("# made, by hand\nfrom,to\na,b\n# a remark,\n# one, two, three\n# see, \"this\" "
            "one\nc,d\n") == "a>b c>d");
  CHECK(list("1\t2\n# From\tTo\n3\t4\n") == "1>2 3>4");
  CHECK_REFUSED(InputError, csv("from,to\n1,2\n# 3,4\n"),
                "g.csv:3: in '# 3,4', cannot tell whether this is a comment");
  CHECK_REFUSED(InputError, csv("a,b\n# 1 fan,c\n", {.header = false}),
                "g.csv:2: in '# 1 fan,c', cannot tell");
}

TEST_CASE("an id that loses blanks is pointed out, unless they follow a comma as people type it") {
  const auto notes = [](const std::string& rows) {
    return parse_graph("g.csv", "source,target,label\n" + rows).origin.notes;
  };
  for (const char* rows : {"  lead,x\nlead,y\n", "lead ,x\n", "x,  lead\n"}) {
    CAPTURE(rows);
    CHECK(notes(rows).at(0).contains("g.csv:2: 'lead' in"));
  }
  for (const char* rows : {"a, b, c\n", "  1,  2\n", "a,b,  c \n", "  \"a\" ,b\n"}) {
    CAPTURE(rows);
    CHECK(notes(rows).empty());
  }
}

TEST_CASE("a table whose second column is empty keeps its separator") {
  CHECK_REFUSED(InputError, csv("from,to\n1,\n2,\n"), "g.csv:2: in '1,', an id is empty");
}

TEST_CASE("a weight's thousands separator is named") {
  const auto flaw = [](const std::string& weight) {
    return parse_graph("g.csv", "from;to;weight\na;b;" + weight + "\n", {.decimal_comma = false})
        .first_missing_weight.description;
  };
  CHECK(flaw("1,200.25").contains("thousands separator ','"));
  CHECK(flaw("1.200.000").contains("thousands separator '.'"));
  CHECK(flaw("1 200").contains("thousands separator ' '"));
  CHECK(flaw("12 km").ends_with("is not a finite number"));
}

}  // namespace
}  // namespace blockgraph::tests
