#include <cmath>

#include "blockgraph/io/write_table.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

TEST_CASE(
    "compressed files read as plain ones, and a truncated one is refused wherever it is cut") {
  const Sandbox box;
  std::string text;
  for (int i = 0; i < 3000; ++i)
    text += std::to_string(i) + " " + std::to_string(i * 7919 % 3001) + "\n";
  const std::string expected = edges_text(load(box.write("g.txt", text), {.directed = true}));
  box.write("README", "about");
  box.shell(
      "gzip -k g.txt && bzip2 -k g.txt && xz -k g.txt && zstd -q g.txt && zip -q g.zip README "
      "g.txt && tar czf g.tar.gz README g.txt");
  for (const std::string name :
       {"g.txt.gz", "g.txt.bz2", "g.txt.xz", "g.txt.zst", "g.zip", "g.tar.gz"}) {
    CAPTURE(name);
    CHECK(edges_text(load(box / name, {.directed = true})) == expected);
    const std::string packed = read_file(box / name);
    for (const std::size_t cut :
         {std::size_t{0}, std::size_t{1}, std::size_t{5}, packed.size() / 2}) {
      CHECK_REFUSED(InputError, load(box.write("cut-" + name, packed.substr(0, cut))), "truncated");
    }
  }
  std::string wrong_crc = read_file(box / "g.txt.gz");
  wrong_crc[wrong_crc.size() - 6] ^= 1;
  CHECK_REFUSED(InputError, load(box.write("crc.gz", wrong_crc)), "damaged");
  box.shell("cp g.txt h.txt && zip -q two.zip g.txt h.txt");
  CHECK_REFUSED(InputError, load(box / "two.zip"), "more than one file");
}

TEST_CASE("an archive is read to its very end") {
  const Sandbox box;
  box.write("g.txt", "1 2\n");
  box.write("h.txt", "3 4\n");
  box.shell(
      "tar -b 4096 -czf g.tar.gz g.txt && tar cf - g.txt >two.tar && tar cf - h.txt >>two.tar && "
      "bzip2 -c g.txt h.txt >two.bz2 && bzip2 -k g.txt");
  std::string wrong_crc = read_file(box / "g.tar.gz");
  wrong_crc[wrong_crc.size() - 6] ^= 1;
  CHECK_REFUSED(InputError, load(box.write("crc.tar.gz", wrong_crc)), "damaged");
  CHECK_REFUSED(InputError, load(box / "two.tar"), "more than one file");
  CHECK(edges_text(load(box / "two.bz2")) == "1>2 3>4");
  CHECK_REFUSED(InputError, load(box.write("cut.bz2", read_file(box / "g.txt.bz2") + "BZh9")),
                "truncated");
}

TEST_CASE("a file in an archive keeps a name that is not ASCII") {
  const Sandbox box;
  box.write("städte.adjlist", "1 2 3\n");
  box.shell("LC_ALL=C.UTF-8 zip -q g.zip *.adjlist");
  // This flag says that the name is UTF-8. Not every zip sets it.
  std::string packed = read_file(box / "g.zip");
  packed[7] |= 8;
  CHECK(edges_text(load(box.write("g.zip", packed), {.directed = true})) == "1>2 1>3");
}

TEST_CASE("a folder's parts, and several files, make one graph") {
  const Sandbox box;
  box.write("parts/_SUCCESS", "");
  const auto second = box.write("parts/part-1.csv", "target,source\nc,b\n");
  const auto first = box.write("parts/part-0.csv", "source,target\na,b\n");
  CHECK(edges_text(load(box / "parts")) == "a>b b>c");
  CHECK(edges_text(read_graph({second, first})) == "b>c a>b");
  CHECK_REFUSED(InputError,
                read_graph({box.write("a.txt", "# directed\n1 2\n"),
                            box.write("b.txt", "# undirected\n1 2\n")}),
                "disagrees");
}

TEST_CASE("a Graphalytics data set brings its direction and its vertices") {
  const Sandbox box;
  box.write("g.v", "1\n2\n9\n");
  box.write("g.properties", "graph.g.directed = true\ngraph.g.meta.edges = 1\n");
  const Graph graph = load(box.write("g.e", "1 2\n"));
  CHECK(graph.directed());
  CHECK(ids_text(graph.ids) == "1 2 9");
  CHECK_REFUSED(InputError, load(box.write("g.e", "1 2\n2 9\n")), "declares 1 edges");
}

TEST_CASE("vertex files are lists or tables") {
  const Sandbox box;
  const auto ids = [&](const std::string& text) {
    return ids_text(load(box.write("e.txt", "1 2\n"),
                         {.read = {.vertices = box.write("v.csv", text), .all_attributes = true}})
                        .ids);
  };
  for (const char* text : {"1\n3\n", "1 0.5\n3 0.5\n", "People\nname;Id\nx;3\n", "key\n3\n",
                           "person:ID,:LABEL\n3,A\n"})
    CHECK(ids(text) == "1 2 3");
  CHECK(ids("New York\nRome\n") == "1 2 New York Rome");
  CHECK(ids("id\niso1\n#iso2\n") == "#iso2 1 2 iso1");
  CHECK(ids("# names\niso1\n%iso2\n") == "%iso2 1 2 iso1");
  CHECK(ids("1\n# a remark\n3\n") == "1 2 3");
  CHECK_REFUSED(InputError, ids("#iso2\niso1\n"), "v.csv:1: cannot tell whether '#iso2'");
  CHECK_REFUSED(InputError, ids("id\nann\n# 1 fan\n"), "v.csv:3: in '# 1 fan', cannot tell");
  CHECK_REFUSED(InputError, ids("id,age\n3,1\n3,2\n"), "listed twice");
}

TEST_CASE("results keep users' text as text") {
  const Sandbox box;
  const Names ids = parse_graph("g.csv", "from,to\n=1+1,\"a,\"\"b\"\n-5,007\n").ids;
  const Table table{
      ids,
      {{"x", [](Id id) { return std::array<Cell, 4>{0.1, HUGE_VAL, Cell{}, id_at(2)}[rank(id)]; },
        true}}};
  const auto written = [&](TableFormat format) {
    OutputFile file{box / "out"};
    write_table(table, format, file);
    file.commit();
    return read_file(box / "out");
  };
  CHECK(written(TableFormat::tsv) == "vertex\tx\n-5\t0.1\n007\tinf\n=1+1\t\na,\"b\t=1+1\n");
  CHECK(written(TableFormat::csv) == "vertex,x\n-5,0.1\n007,inf\n'=1+1,\n\"a,\"\"b\",'=1+1\n");
  CHECK(written(TableFormat::ldbc)
            .starts_with("-5 1.000000000000000e-01\n007 9223372036854775807\n"));
  CHECK(written(TableFormat::jsonl) == R"({"vertex":"-5","x":0.1}
{"vertex":"007","x":null}
{"vertex":"=1+1","x":null}
{"vertex":"a,\"b","x":"=1+1"}
)");
}

TEST_CASE("a file that is not committed leaves the old one, and nothing else") {
  const Sandbox box;
  const auto path = box.write("out/result.tsv", "old");
  OutputFile{path}.write(std::string_view{"new"});
  CHECK(read_file(path) == "old");
  CHECK(std::distance(std::filesystem::directory_iterator{box / "out"}, {}) == 1);
}

TEST_CASE("no file of an archive or a folder goes unmentioned") {
  const Sandbox box;
  box.write("parts/a.txt", "1 2\n");
  box.write("parts/readme.txt", "about");
  box.write("parts/readme_edges.csv", "3,4\n");
  box.shell("cd parts && zip -q ../one.zip a.txt readme.txt && zip -q ../two.zip a.txt *.csv");
  CHECK(load(box / "one.zip").origin.notes.at(0).starts_with("'readme.txt' in"));
  CHECK_REFUSED(InputError, load(box / "two.zip"), "'a.txt' and 'readme_edges.csv'");
  const Graph folder = load(box / "parts");
  CHECK(edges_text(folder) == "1>2 3>4");
  CHECK(folder.origin.notes.at(0).starts_with("'readme.txt' in"));
}

}  // namespace
}  // namespace blockgraph::tests
