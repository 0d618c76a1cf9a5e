#include <sstream>

#include "blockgraph/job/run.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

namespace fs = std::filesystem;

/// By Graphalytics' rules: components as a grouping, and numbers within a relative 1e-4.
void compare(const Graph& graph, const std::string& program, const Arguments& arguments,
             const fs::path& reference) {
  CAPTURE(reference.string());
  BlockGraph blocks = partition(graph, {.blocks = 4});
  const Result result = run(blocks, program, arguments, {.workers = 2});
  const bool exact = program == "bfs" || program == "cdlp";
  std::map<std::string, std::string> theirs_of;
  std::map<std::string, std::string> ours_of;
  std::istringstream rows{read_file(reference)};
  std::uint32_t right = 0;
  for (std::string id, value; rows >> id >> value;) {
    const std::string ours = result.text(id);
    const double expected = value == "9223372036854775807" ? infinity : std::stod(value);
    if (program == "wcc") {
      right += theirs_of.emplace(ours, value).first->second == value &&
                       ours_of.emplace(value, ours).first->second == ours
                   ? 1
                   : 0;
    } else {
      right +=
          std::stod(ours) == expected || (!exact && std::isfinite(expected) &&
                                          std::abs(std::stod(ours) - expected) <= 1e-4 * expected)
              ? 1
              : 0;
    }
  }
  CHECK(right == graph.vertex_count());
}

void compare_all(const Graph& graph, const std::string& source, const std::string& iterations,
                 const std::string& prefix, const std::string& suffix = "") {
  compare(graph, "bfs", {{"source", source}}, prefix + "-BFS" + suffix);
  compare(graph, "sssp", {{"source", source}}, prefix + "-SSSP" + suffix);

  compare(graph, "wcc", {}, prefix + "-WCC");
  // libgrape-lite's directed ranks add up to 0.46, not to 1, so they are not Graphalytics'
  // PageRank.
  if (!suffix.empty()) return;
  compare(graph, "pagerank", {{"iterations", iterations}}, prefix + "-PR");
  compare(graph, "cdlp", {{"iterations", iterations}}, prefix + "-CDLP");
  compare(graph, "lcc", {}, prefix + "-LCC");
}

TEST_ON_DATA("Graphalytics' validation graphs") {
  const fs::path ldbc = data_folder() / "graphalytics/ldbc";
  for (const bool directed : {true, false}) {
    const std::string example =
        ldbc / "example" / (directed ? "example-directed" : "example-undirected");
    compare_all(load(example + ".e"), directed ? "1" : "2", "2", example);

    const std::string kind = directed ? "dir" : "undir";
    const auto check = [&](const std::string& folder, const std::string& program,
                           const Arguments& arguments) {
      const std::string input = ldbc / folder / (kind + "-input");
      compare(program == "sssp"
                  ? load(input + ".e", {.directed = directed, .read = {.vertices = input + ".v"}})
                  : load(input, {.directed = directed, .read = {.format = "adjacency"}}),
              program, arguments, ldbc / folder / (kind + "-output"));
    };
    check("bfs", "bfs", {{"source", "1"}});
    check("sssp", "sssp", {{"source", "1"}});
    check("wcc", "wcc", {});
    check("pr", "pagerank", {{"iterations", directed ? "14" : "26"}});
    check("cdlp", "cdlp", {{"iterations", "5"}});
    check("lcc", "lcc", {});
  }
}

TEST_ON_DATA("p2p-31, with libgrape-lite's outputs") {
  const std::string prefix = data_folder() / "graphalytics/libgrape-lite/p2p-31";
  for (const bool directed : {false, true}) {
    compare_all(load(prefix + ".e", {.directed = directed, .read = {.vertices = prefix + ".v"}}),
                "6", "10", prefix, directed ? "-directed" : "");
  }
}

TEST_ON_DATA("the published figures of real graphs") {
  struct Figures {
    const char* file;
    double vertices, components, largest, strong, largest_strong, triangles, clustering;
  };
  for (const Figures& known :
       {Figures{"road/USA-road-d.BAY.gr.gz", 321270, 1, 321270, 1, 321270, 5505, 0.0166},
        {"road/pace16-NY.gr.xz", 264346, 1, 264346, 1, 264346, 6529, 0.0208},
        {"road/pace16-NE.gr.xz", 1524453, 1, 1524453, 1, 1524453, 37012, 0.0228},
        {"mesh/wing.graph", 62032, 1, 62032, 1, 62032, 6685, 0.0556},
        {"social/email-Enron.txt.gz", 36692, 1065, 33696, 1065, 33696, 727044, 0.4970},
        {"social/facebook_combined.txt.gz", 4039, 1, 4039, 0, 0, 1612010, 0.6055},
        {"social/wiki-Vote.txt.gz", 7115, 24, 7066, 5816, 1300, 608389, 0.1409},
        {"web/cnr-2000.decoded.txt.gz", 325557, 1, 325557, 100977, 112023, 20977629, 0.4529}}) {
    CAPTURE(std::string{known.file});
    const fs::path path = data_folder() / "real" / known.file;
    BlockGraph graph = partition(load(path));
    const auto fact = [&](const char* program, const char* name) {
      return cell_number(run(graph, program).fact(name));
    };
    CHECK(graph.graph.vertex_count() == known.vertices);
    CHECK(fact("wcc", "components") == known.components);
    CHECK(fact("wcc", "largest") == known.largest);
    CHECK(fact("triangles", "triangles") == known.triangles);
    if (known.strong > 0) {
      CHECK(fact("scc", "components") == known.strong);
      CHECK(fact("scc", "largest") == known.largest_strong);
    }
    graph = partition(load(path, {.directed = false}));
    CHECK(std::abs(fact("lcc", "mean") - known.clustering) <= 0.00005);
  }
}

}  // namespace
}  // namespace blockgraph::tests
