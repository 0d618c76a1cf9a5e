// The kinds `xml`, `keyword` and `terrain`. `verify` sets every answer against brute force.
#include <cmath>
#include <sstream>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "blockgraph/job/run_job.hpp"
#include "blockgraph/program/checker.hpp"
#include "blockgraph/query/query_job.hpp"
#include "blockgraph/support/random.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

struct Answers {
  std::vector<Json> rows;
  QueryTally tally;
  std::uint64_t touched = 0;

  /// One column, as "a b c ".
  std::string operator[](const char* column) const {
    std::string text;
    for (const Json& row : rows)
      text += (row[column].is_string() ? row[column].get<std::string>() : row[column].dump()) + " ";
    return text;
  }
  double distance(std::size_t row = 0) const {
    return rows.at(row)["distance"].is_null() ? infinity : rows.at(row)["distance"].get<double>();
  }
};

Answers ask(const char* kind, const fs::path& file, const std::string& queries,
            Settings settings = {}) {
  const Sandbox box;
  settings.insert({{"query.kind", kind},
                   {"graph.path", file.string()},
                   {"query.queries", box.write("q.txt", queries).string()},
                   {"output", (box / "out.jsonl").string()},
                   {"verify", "true"}});
  const AnsweredJob done = answer_job(make_job(settings));
  Answers answers{{}, done.tally, done.oracle->outcome.result->metrics.total().touched};
  std::istringstream lines{read_file(box / "out.jsonl")};
  for (std::string line; std::getline(lines, line);) answers.rows.push_back(Json::parse(line));
  return answers;
}

/// Checks the first way of running against brute force, and the others against the first.
Answers ask_every_way(const char* kind, const fs::path& file, const std::string& queries,
                      const Settings& settings = {}) {
  Answers first = ask(kind, file, queries, settings);
  CHECK(first.tally.answered() == first.tally.total());
  const Sandbox box;
  const fs::path store = box / "s.blocks";
  Job storing = make_job({{"graph.path", file.string()}, {"partition.blocks", "3"}});
  storing.output = store;
  partition_job(storing);
  const std::vector<std::pair<fs::path, Settings>> ways{
      {file, {{"partition.blocks", "1"}, {"query.capacity", "1"}}},
      {file,
       {{"partition.method", "hash"},
        {"partition.blocks", "7"},
        {"workers", "3"},
        {"schedule", "lockstep"}}},
      {file, {{"partition.method", "hdrf"}, {"partition.blocks", "4"}}},
      {store, {{"transport", "processes"}}},
      {store, {}},  // Now with the index that the store has kept.
      {store, {{"partition.method", "metis"}, {"partition.blocks", "5"}}}};
  for (auto [path, way] : ways) {
    way.insert(settings.begin(), settings.end());
    way["verify"] = "false";
    CHECK(ask(kind, path, queries, way).rows == first.rows);
  }
  return first;
}

std::string random_word(Random& random) {
  return fmt::format("w{}", random.below(1 + random.below(30)));
}

std::string random_queries(Random& random) {
  std::string text;
  for (int query = 0; query < 60; ++query) {
    for (int word = 0; word <= query % 4; ++word) text += random_word(random) + " ";
    text += "\n";
  }
  return text;
}

std::string random_element(Random& random, unsigned depth) {
  const std::string tag = random.chance(0.2) ? random_word(random) : "e";
  std::string text = "<" + tag + (random.chance(0.2) ? " k='" + random_word(random) + "'>" : ">");
  for (unsigned parts = depth == 0 ? 12 : random.below(5); parts > 0; --parts)
    text += depth < 7 && random.chance(0.6) ? random_element(random, depth + 1)
                                            : random_word(random) + "\n";
  return text + "</" + tag + ">";
}

/// Its south-west corner is at 1000, 2000. NaN is NODATA.
std::string grid_text(int columns, int rows, const std::function<double(double, double)>& height) {
  std::string text = fmt::format(
      "ncols {}\nnrows {}\nxllcorner 1000\nyllcorner 2000\ncellsize 10\n", columns, rows);
  for (int row = rows; row-- > 0; text += "\n") {
    for (int column = 0; column < columns; ++column)
      text += fmt::format("{} ", height(1005 + 10 * column, 2005 + 10 * row));
  }
  return text;
}

const std::string library = R"(<library>
<shelf topic="Graph theory">
  <book><title>Graph <i>search</i> in practice</title><by>Gödel</by></book>
  <book><title>Search</title><by>ΟΔΥΣΣΕΎΣ Straße</by><note>graph</note><also>search graph-like</also></book>
  <label>search</label>
</shelf>
<book><title>Graphs 東京 हिन्दी</title><by>Tarjan</by><note>graph 2024</note><pair>2024 Tarjan</pair></book>
</library>)";

}  // namespace

TEST_CASE("the three semantics on a small document") {
  const Sandbox box;
  const fs::path file = box.write("library.xml", library);
  const Answers slca = ask("xml", file, "graph SEARCH");
  CHECK(slca["element"] == "/library/shelf[1]/book[1]/title[1] /library/shelf[1]/book[2]/also[1] ");
  CHECK(slca["line"] == "3 4 ");
  CHECK(slca["snippet"] == "Graph search in practice search graph-like ");
  CHECK(ask("xml", file, "graph search", {{"query.semantics", "elca"}})["element"] ==
        "/library/shelf[1] /library/shelf[1]/book[1]/title[1] /library/shelf[1]/book[2] "
        "/library/shelf[1]/book[2]/also[1] ");
  const Answers tree = ask("xml", file, "東京 tarjan 2024", {{"query.semantics", "maxmatch"}});
  CHECK(tree["element"] == "/library/book[1] /library/book[1]/title[1] /library/book[1]/pair[1] ");
  CHECK(tree.rows.at(2)["root"] == "/library/book[1]");
}

TEST_CASE("words match whole, in any script and any case") {
  const Sandbox box;
  const Answers answers =
      ask("xml", box.write("library.xml", library),
          "GÖDEL\ngo\u0308del\nοδυσσεύς STRASSE\nहिन्दी\ntheory\n\ngrap graph\nह\ntopic\n?!\n");
  CHECK(answers["query"] == "1 2 3 4 5 ");
  CHECK(answers.tally.notes.at(0) == "the keyword 'grap' matches nothing");
  CHECK(answers.tally.without_rows == 3);
  CHECK(answers.tally.count(Status::malformed) == 1);
}

TEST_CASE("xml agrees with brute force on random documents, however it runs") {
  const Sandbox box;
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Random random{seed};
    const Settings settings{
        {"query.semantics", std::array{"slca", "elca", "maxmatch"}.at(seed % 3)}};
    CHECK(ask_every_way("xml", box.write("d.xml", random_element(random, 0)),
                        random_queries(random), settings)
              .rows.size() > 30);
  }
}

TEST_CASE("xml and terrain take only a whole input of their own kind") {
  const Sandbox box;
  CHECK_REFUSED(InputError,
                ask("xml", box.write("d.xml", library), "graph", {{"graph.filter", "tag != by"}}),
                "not a whole XML document");
  CHECK_REFUSED(InputError, ask("terrain", box / "d.xml", "1 2 3 4", {{"graph.format", "xml"}}),
                "not a whole ESRI ASCII grid");
}

TEST_CASE("keyword finds own text, literals and predicates") {
  const Sandbox box;
  const fs::path file = box.write(
      "g.ttl", R"(@prefix : <e:> . :ada :knows :bob ; :name "Ada King" . :bob :livesIn :rome .
      :rome :name "Eternal City" . :cy :knows :ada . _:rome :p :q .)");
  const Answers answers = ask("keyword", file, "king eternal\nlivesin rome\nking nobody");
  CHECK(answers["root"] == "e:ada e:bob e:ada e:cy ");
  CHECK(answers["hops"] == "4 2 4 6 ");
  CHECK(answers.rows.at(0)["matches"] == Json{"Ada King", "Eternal City"});
  CHECK(answers.rows.at(0)["match_hops"] == Json{1, 3});
  CHECK(answers.rows.at(1)["matches"] == Json{"e:rome", "e:rome"});
  CHECK(answers.tally.notes.at(0) == "the keyword 'nobody' matches nothing");
  CHECK(ask("keyword", file, "king eternal", {{"query.max_hops", "4"}})["root"] == "e:ada e:cy ");
  CHECK(ask("keyword", file, "livesin rome", {{"query.top", "1"}})["root"] == "e:bob ");

  const Settings people{
      {"graph.vertices", box.write("v.csv", "id,name\n1,Ann Lee\n2,Bo\n3,Cy\n").string()},
      {"graph.directed", "false"}};
  const Answers table =
      ask("keyword", box.write("e.csv", "source,target,type\n1,2,boss\n3,2,friend\n"), "lee friend",
          people);
  CHECK(table["root"] == "1 2 3 ");
  CHECK(table["hops"] == "2 2 3 ");
}

TEST_CASE("keyword agrees with brute force on random graphs, in either syntax, however it runs") {
  const Sandbox box;
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Random random{seed};
    std::vector<std::string> statements;
    std::string triples;
    for (int i = 0; i < 200; ++i) {
      const auto node = [&] {
        return fmt::format("{}_{}", random.chance(0.1) ? random_word(random) : "n",
                           random.below(80));
      };
      const std::array<std::string, 3> parts{node(), random.chance(0.1) ? random_word(random) : "p",
                                             node()};
      const std::string literal = random.chance(0.3) ? '"' + random_word(random) + " x\"" : "";
      triples += fmt::format("<e:{}> <e:{}> {} .\n", parts[0], parts[1],
                             literal.empty() ? "<e:" + parts[2] + ">" : literal);
      statements.push_back(fmt::format(":{} :{} {} .\n", parts[0], parts[1],
                                       literal.empty() ? ":" + parts[2] : literal));
    }
    random.shuffle(statements);
    const std::string turtle =
        std::accumulate(statements.begin(), statements.end(), std::string{"@prefix : <e:> .\n"});
    const Settings settings{{"query.max_hops", std::to_string(seed % 6)},
                            {"query.top", std::to_string(seed % 4 * 3)},
                            {"graph.directed", seed % 5 == 4 ? "false" : "true"}};
    const std::string queries = random_queries(random);
    const Answers answers = ask_every_way("keyword", box.write("g.nt", triples), queries, settings);
    CHECK(answers.rows.size() > 10);
    CHECK(ask("keyword", box.write("g.ttl", turtle), queries, settings).rows == answers.rows);
  }
}

TEST_CASE(
    "distances on planes are within 1% of the straight line, and nearer at a smaller epsilon") {
  const Sandbox box;
  for (const auto& tilt : {std::pair{0.0, 0.0}, {0.3, -0.2}, {0.0, 1.0}, {1.5, 1.5}}) {
    const auto height = [&](double x, double y) { return tilt.first * x + tilt.second * y; };
    const fs::path file = box.write("plane.asc", grid_text(14, 12, height));
    Random random{7};
    std::string queries;
    std::vector<double> straight;
    for (int i = 0; i < 150; ++i) {
      const auto place = [&](int cells) {
        return i % 2 == 0 ? 10 * cells * random.unit() : 5.0 + 10 * random.below(cells);
      };
      std::array<double, 4> q{1000 + place(14), 2000 + place(12), 1000 + place(14),
                              2000 + place(12)};
      if (i % 10 == 0) q[1] = q[3] = 2000;  // Along the grid's edge.
      queries += fmt::format("{} {} {} {}\n", q[0], q[1], q[2], q[3]);
      straight.push_back(std::hypot(q[2] - q[0], q[3] - q[1], height(q[2] - q[0], q[3] - q[1])));
    }
    const auto worst_error = [&](const char* epsilon) {
      const Answers answers =
          ask("terrain", file, queries, {{"query.epsilon", epsilon}, {"verify", "false"}});
      double worst = 0;
      for (std::size_t i = 0; i < straight.size(); ++i) {
        CHECK(answers.distance(i) >= straight[i] - 1e-8);
        worst = std::max(worst, (answers.distance(i) - straight[i]) / std::max(straight[i], 1e-3));
      }
      return worst;
    };
    CHECK(worst_error("auto") < 0.01);
    const std::array errors{worst_error("10"), worst_error("5"), worst_error("2.5"),
                            worst_error("1.25")};
    CHECK(std::ranges::adjacent_find(errors, [](double a, double b) { return b > a / 2; }) ==
          errors.end());
  }
}

TEST_CASE("terrain equals a serial Dijkstra on rough ground with holes, however it runs") {
  const Sandbox box;
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    Random random{seed};
    std::vector<std::string> places;
    const fs::path file = box.write(
        "rough.asc", grid_text(70, 35, [&](double x, double y) -> double {
          if (random.chance(0.08 * seed)) return NAN;
          places.push_back(random.chance(0.3) ? fmt::format("{} {} ", x, y)
                                              : fmt::format("{} {} ", x + 9 * random.unit() - 4.5,
                                                            y + 9 * random.unit() - 4.5));
          return seed == 0 ? 0 : 20 * std::sin(x / 50) * std::cos(y / 30) + 5 * random.unit();
        }));
    std::string queries;
    for (int i = 0; i < 12; ++i) {
      const std::size_t start = random.below(places.size() - 2);
      queries += places[start] + places[i < 3 ? start + i : random.below(places.size())] + "\n";
    }
    const Answers answers = ask_every_way(
        "terrain", file, queries,
        {{"query.paths", "true"}, {"query.epsilon", std::to_string(10.0 / (4 - seed) + 0.01)}});
    for (std::size_t i = 0; i < answers.rows.size(); ++i) {
      if (answers.distance(i) == infinity) continue;
      const auto line = Json::parse(answers.rows[i]["path"].get<std::string>())["coordinates"]
                            .get<std::vector<std::array<double, 3>>>();
      double length = 0;
      for (std::size_t k = 1; k < line.size(); ++k)
        length += std::hypot(line[k][0] - line[k - 1][0], line[k][1] - line[k - 1][1],
                             line[k][2] - line[k - 1][2]);
      CHECK(length == doctest::Approx(answers.distance(i)));
      CHECK(line.front()[0] ==
            doctest::Approx(std::stod(answers.rows[i]["x1"].get<std::string>())));
      CHECK(line.back()[1] == doctest::Approx(std::stod(answers.rows[i]["y2"].get<std::string>())));
    }
  }
}

TEST_CASE("NODATA is impassable, and a bad point says what is wrong with it") {
  const Sandbox box;
  const fs::path file = box.write(
      "wall.asc", grid_text(9, 9, [](double x, double y) { return y - x == 1000 ? NAN : 0; }));
  const Answers answers =
      ask("terrain", file, "1049 2036 1036 2049\n1045 2045 1005 2015\n1005 2015 1091 2015\n");
  CHECK(answers.distance() == infinity);
  CHECK(answers.tally.problems.at(0).ends_with(
      ":2: the start 1045, 2045 is on NODATA, in row 5 and column 5 of the grid"));
  CHECK(answers.tally.problems.at(1).contains(":3: the goal 1091, 2015 is outside the grid"));
  CHECK_REFUSED(UsageError, ask("terrain", file, "1 2 3 4", {{"query.epsilon", "0"}}),
                "above zero");
  CHECK_REFUSED(UsageError, ask("terrain", file, "1 2 3 4", {{"query.epsilon", "0.001"}}),
                "over 256 pieces");
}

TEST_CASE("a grid in degrees or feet gives metres, or a question") {
  const Sandbox box;
  const auto grid = [&](const std::string& corner, const std::string& size) {
    return box.write("g.asc",
                     "ncols 2\nnrows 2\n" + corner + "\ncellsize " + size + "\n0 0\n0 30\n");
  };
  // At 60 degrees north, a degree is 55,800 m of longitude and 111,412 m of latitude.
  const std::string north = "xllcenter -10\nyllcenter 60";
  const Answers srtm = ask("terrain", grid(north, "0.000833333333"),
                           "-10 60 -9.999166666667 60\n-10 60 -10 60.000833333333");
  CHECK(srtm.distance(0) == doctest::Approx(std::hypot(55800.0 / 1200, 30)).epsilon(1e-4));
  CHECK(srtm.distance(1) == doctest::Approx(111412.0 / 1200).epsilon(1e-4));
  const std::string along = "-10 60 -10 60.01";
  CHECK_REFUSED(UsageError, ask("terrain", grid(north, "0.01"), along),
                "could be degrees or metres");
  CHECK(ask("terrain", box / "g.asc", along, {{"query.units", "degrees"}}).distance() ==
        doctest::Approx(1114.12).epsilon(1e-4));
  CHECK(ask("terrain", box / "g.asc", along, {{"query.units", "metres"}}).distance() ==
        doctest::Approx(0.01));

  const fs::path feet = grid("xllcenter 900\nyllcenter 900", "40");
  CHECK_REFUSED(UsageError, ask("terrain", feet, along, {{"query.units", "degrees"}}),
                "cannot be degrees");
  box.write("g.prj", R"(PROJCS["Plane",UNIT["Foot",0.3048]])");
  CHECK_REFUSED(UsageError, ask("terrain", feet, along), "--height-units");
  CHECK(ask("terrain", feet, "900 900 940 900", {{"query.height_units", "feet"}}).distance() ==
        doctest::Approx(50 * 0.3048));
}

TEST_CASE("routes are written as GeoJSON and as a picture") {
  const Sandbox box;
  const fs::path file = box.write(
      "g.asc", grid_text(40, 40, [](double x, double /*y*/) { return x == 1305 ? NAN : x / 5; }));
  const Answers answers = ask("terrain", file, "1005 2005 1205 2105\n1005 2005 1395 2005",
                              {{"query.geojson", (box / "r.geojson").string()},
                               {"query.picture", (box / "r.png").string()}});
  const Json features = Json::parse(read_file(box / "r.geojson"))["features"];
  CHECK(features.at(0)["properties"]["distance"] == answers.distance());
  CHECK(features.at(0)["geometry"]["coordinates"].back() == Json{1205, 2105, 241});
  CHECK(features.at(1)["geometry"].is_null());
  CHECK(read_file(box / "r.png").starts_with("\x89PNG"));
  CHECK_REFUSED(UsageError, ask("terrain", file, "", {{"query.picture", (box / "r.svg").string()}}),
                ".png");
  CHECK_REFUSED(UsageError,
                ask("terrain", file, "", {{"query.picture", (box / "no" / "r.png").string()}}),
                "no");
}

TEST_CASE("stores with indexes of version 1 still answer, and stay as they are") {
  const Sandbox box;
  const auto answer = [&](const char* kind, const std::string& query) {
    const std::string name = std::string{kind} + "-1.blocks";
    const std::string bytes = read_file(TESTS_FOLDER "/query/fixtures/" + name);
    Answers answers = ask(kind, box.write(name, bytes), query);
    CHECK((read_file(box / name) == bytes));
    return answers;
  };
  CHECK(answer("xml", "y z")["element"] == "/a/b[1] ");
  CHECK(answer("keyword", "a z")["hops"] == "2 ");
  CHECK(answer("terrain", "2 2 6 2").distance() == 5);
}

TEST_CASE("the checkers notice a wrong answer") {
  const Sandbox box;
  const auto refuses = [](const char* kind, const fs::path& file,
                          const std::vector<std::string_view>& words, const Answer& answer) {
    Oracle oracle{make_job({{"query.kind", kind}, {"graph.path", file.string()}})};
    oracle.prepare(1);
    Serial serial{oracle.graph().table(), oracle.parameters};
    CHECK_REFUSED(VerificationError, oracle.kind().checker(serial)({words, oracle.graph()}, answer),
                  "should be");
  };
  refuses("xml", box.write("d.xml", library), {"tarjan"}, {});
  refuses("keyword", box / "d.xml", {"tarjan"}, {});
  refuses("terrain", box.write("g.asc", grid_text(3, 3, [](double, double) { return 0; })),
          {"1005", "2005", "1025", "2005"}, {{Cell{20.001}}});
}

TEST_CASE("a query touches no more of an input that is ten times larger") {
  const Sandbox box;
  const auto touched = [&](int size) {
    std::string xml = "<all>";
    std::string rdf;
    for (int i = 0; i < size; ++i) {
      xml += fmt::format("<item><name>n{}</name><kind>common</kind></item>", i);
      rdf += fmt::format("<e:n{}> <e:next> <e:n{}> .\n", i, i + 1);
    }
    const Settings one_block{{"partition.blocks", "1"}};
    return std::array{
        ask("xml", box.write("d.xml", xml + "</all>"), "common n20", one_block).touched,
        ask("keyword", box.write("g.nt", rdf), "n20 n21", one_block).touched,
        ask("terrain",
            box.write("g.asc",
                      grid_text(size, 40,
                                [](double x, double y) { return 9 * std::sin(x / 20 + y / 30); })),
            "1105 2105 1205 2165", {{"query.epsilon", "2"}, {"partition.blocks", "1"}})
            .touched};
  };
  const auto small = touched(100);
  CHECK(small == touched(1000));
  CHECK(small[0] == 2);
}

TEST_ON_DATA("the three kinds agree with brute force on public files") {
  const fs::path folder = data_folder() / "keyword";
  for (const char* semantics : {"slca", "elca", "maxmatch"}) {
    const Settings settings{{"query.semantics", semantics}};
    CHECK(ask_every_way("xml", folder / "xml/j_caesar.xml",
                        "brutus caesar\nIdes of March\nspeaker antony honourable\nthe", settings)
              .tally.without_rows == 0);
    CHECK(ask_every_way("xml", folder / "xml/dblp-excerpt.xml",
                        "jürgen 1990\nauthor title year\nkocher spectre\ndatabase systems",
                        settings)
              .tally.without_rows == 0);
  }
  const std::string queries =
      "person birthdate\nrecipe calories\nairport flight comment\nsubclassof movie";
  const Answers triples = ask_every_way("keyword", folder / "rdf/schemaorg-current-https.nt",
                                        queries, {{"query.top", "0"}});
  CHECK(triples.tally.without_rows == 0);
  CHECK(ask("keyword", folder / "rdf/schemaorg-current-https.ttl", queries, {{"query.top", "0"}})
            .rows == triples.rows);
  const std::string trips =
      "445000 5580000 447500 5581200\n440227.21 5575065.73 441007.21 5573565.73";
  CHECK(
      ask_every_way("terrain", data_folder() / "terrain/dem.asc", trips).tally.count(Status::ok) ==
      2);
}

}  // namespace blockgraph::tests
