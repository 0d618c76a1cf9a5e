#include "blockgraph/job/update.hpp"

#include <set>

#include <fmt/core.h>

#include "blockgraph/graph/fingerprint.hpp"
#include "blockgraph/io/store.hpp"
#include "blockgraph/job/run.hpp"
#include "blockgraph/support/random.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

std::filesystem::path stored_in(const Sandbox& box, Graph graph, const PartitionOptions& how) {
  BlockGraph cut = partition(std::move(graph), how);
  write_store(cut, box / "g.blocks");
  return box / "g.blocks";
}

std::filesystem::path stored_in(const Sandbox& box, const std::string& text) {
  return stored_in(box, parse_graph("g.csv", text, {.all_attributes = true}), {"hash", 2});
}

/// A graph kept as plainly as can be, and the files that change it.
struct Model {
  bool directed;
  std::set<std::string> vertices;
  std::multiset<std::tuple<std::string, std::string, std::uint32_t>> edges;

  static std::string row(const auto& edge, bool turned = false) {
    const auto& [u, v, weight] = edge;
    return fmt::format("{},{},{}\n", turned ? v : u, turned ? u : v, weight);
  }
  std::string add(Random& random, std::uint32_t count, std::uint32_t ids) {
    std::string text = "from,to,weight\n";
    const auto name = [&] {
      return (random.chance(0.002) ? "v" : "") + std::to_string(random.below(ids));
    };
    for (; count > 0; --count) {
      std::array ends{name(), name()};
      if (!directed) std::ranges::sort(ends);
      vertices.insert(ends.begin(), ends.end());
      text += row(*edges.emplace(ends[0], ends[1], random.below(3)));
    }
    return text;
  }
  std::string remove_edges(Random& random, std::uint32_t count) {
    std::string text = "from,to,weight\n";
    const bool turned = !directed && random.chance(0.5);
    for (; count > 0; --count)
      text +=
          row(edges.extract(std::next(edges.begin(), random.below(edges.size()))).value(), turned);
    return text;
  }
  std::string remove_vertex(Random& random) {
    const std::string gone =
        vertices.extract(std::next(vertices.begin(), random.below(vertices.size()))).value();
    std::erase_if(edges, [&](const auto& e) { return get<0>(e) == gone || get<1>(e) == gone; });
    return gone + "\n";
  }
  Graph loaded(const Sandbox& box) const {
    std::string text = "from,to,weight\n";
    for (const auto& edge : edges) text += row(edge);
    std::string list = "id\n";
    for (const std::string& vertex : vertices) list += vertex + "\n";
    return load(box.write("all.csv", text),
                {.directed = directed, .read = {.vertices = box.write("v.csv", list)}});
  }
};

TEST_CASE("after any series of updates, answers are those of the edited graph loaded afresh") {
  std::set<std::string> seen;
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const Sandbox box;
    Random random{seed};
    Model model{seed % 2 == 0};
    model.add(random, 900, 60 + 100 * (seed % 3));
    const auto store =
        stored_in(box, model.loaded(box), {std::array{"metis", "hdrf", "sample"}[seed / 2], 4});
    for (std::uint32_t step = 0; step < 10; ++step) {
      INFO("seed ", seed, ", step ", step);
      UpdateOptions options{.remove = {box.write("old.csv", model.remove_edges(random, 2))}};
      if (step % 3 == 1) options.remove.push_back(box.write("gone", model.remove_vertex(random)));
      options.add = {box.write("new.csv", model.add(random, step == 6 ? 200 : 2, 300))};
      const Update update = update_store(store, options);
      seen.insert(update.moved ? "rebalanced" : update.compacted ? "compacted" : "amended");

      BlockGraph stored = open_store(store);
      BlockGraph fresh = partition(model.loaded(box), {"hash", 3});
      const Arguments source{{"source", get<0>(*model.edges.begin())}};
      for (const auto& [program, arguments] : {std::pair{"sssp", source}, {"wcc", {}}})
        CHECK(table_text(run(stored, program, arguments)) ==
              table_text(run(fresh, program, arguments)));
      CHECK(!first_difference(run(fresh, "pagerank"), run(stored, "pagerank")));
      CHECK(update.missing.empty());
      CHECK(update.after.vertices == model.vertices.size());
      CHECK(update.after.edges == model.edges.size());
      CHECK(update.after.edges == update.before.edges + update.added_edges - update.removed_edges);
      CHECK(update.after.cut_edges == stored.quality.cut_edges);
      CHECK(update.after.vertex_imbalance == doctest::Approx(stored.vertex_imbalance()));
      CHECK(update.after.edge_imbalance == doctest::Approx(stored.edge_imbalance()));
    }
  }
  CHECK(seen.size() == 3);
}

TEST_CASE("a removal takes one edge, reports what is missing, and never guesses") {
  const Sandbox box;
  const std::string edges = "from,to,weight,kind\na,b,1,road\nb,a,1,road\nb,c,1,road\nb,c,2,rail\n";
  Update last;
  const auto without = [&](const std::string& rows, std::optional<bool> directed) {
    const auto store = stored_in(box, edges);
    last = update_store(store, {.remove = {box.write("old.csv", rows)}, .directed = directed});
    return edges_text(load(store, {.directed = true}));
  };
  CHECK(without("from,to\nb,a\n", false) == "b>c:1 b>c:2");
  CHECK(without("from,to\nb,a\n", true) == "b>c:1 b>c:2 a>b:1");
  CHECK_REFUSED(UsageError, without("from,to\nb,a\n", {}), "Add --undirected to remove that");
  CHECK(without("from,to,kind\nb,c,rail\n", true) == "a>b:1 b>c:1 b>a:1");
  CHECK(without("from,to\nb,c\nb,c\n", true) == "a>b:1 b>a:1");
  CHECK_REFUSED(InputError, without("from,to\nb,c\n", true), "could be any of several");
  CHECK(without("c\nz\n", {}) == "a>b:1 b>a:1");
  CHECK(last.missing == std::vector<std::string>{"vertex 'z'"});
  without("from,to,weight\nb,c,7\n", true);
  CHECK(last.missing == std::vector<std::string>{"edge 'b' to 'c' of weight 7"});
  CHECK(!last.changed);
  CHECK_REFUSED(InputError,
                update_store(box / "g.blocks", {.add = {box.write("new.txt", "1 2\n")}}),
                "every edge of the store has a weight");
}

TEST_CASE("new vertices join their neighbours, and few move when blocks have drifted") {
  const Sandbox box;
  const auto store = stored_in(box, generate({"mesh", 12, 1}), {"metis", 8});
  const auto tail = [&](int first, int last) {
    std::string rows;
    for (int v = first; v < last; ++v) rows += fmt::format("{} {} 1\n", v == 5000 ? 0 : v - 1, v);
    return update_store(store, {.add = {box.write("new.txt", rows)}});
  };
  const Update small = tail(5000, 5010);
  CHECK(!small.compacted);
  CHECK(small.after.cut_edges == small.before.cut_edges);
  const Update large = tail(5010, 5300);
  CHECK(large.moved.value_or(0) > 100);
  CHECK(large.moved.value_or(0) < 300);
  CHECK(large.after.vertex_imbalance <= 1.05 * large.history.vertex_imbalance);
  CHECK(large.after.cut_edges < large.before.cut_edges * 5 / 4);
}

TEST_CASE("an update that is cut off at any byte leaves the old store, which the next can use") {
  const Sandbox box;
  const auto store = stored_in(box, generate({"road", 10, 1}), {"range", 2});
  add_extra(store, fingerprint(open_store(store)), "index", Buffer<char>{8, 'x'});
  const std::string old_bytes = read_file(store);
  const std::uint64_t old_print = fingerprint(open_store(store));
  const UpdateOptions options{.add = {box.write("new.txt", "1 2000 5\n")}};
  CHECK(update_store(store, options).dropped_extras == std::vector<std::string>{"index"});
  const std::string new_bytes = read_file(store);
  const std::uint64_t new_print = fingerprint(open_store(store));
  CHECK(new_print != old_print);
  // Only the header's length, which is written last, differs in what was there before.
  REQUIRE(new_bytes.substr(24, old_bytes.size() - 24) == old_bytes.substr(24));
  for (std::size_t written = 0; old_bytes.size() + written <= new_bytes.size(); written += 211) {
    box.write("g.blocks", old_bytes + new_bytes.substr(old_bytes.size(), written));
    CHECK(fingerprint(open_store(store)) == old_print);
    update_store(store, options);
    CHECK(fingerprint(open_store(store)) == new_print);
  }
}

TEST_CASE("a file of edges that has lost a column removes nothing") {
  const Sandbox box;
  const auto store = stored_in(box, "source,target\n1,2\n4,5\n");
  const auto remove = [&](const char* text) {
    return update_store(store, {.remove = {box.write("old.csv", text)}});
  };
  for (const char* text : {"source\n1\n4\n", "To\nann\n", "buyer\n1\n"}) {
    CAPTURE(text);
    CHECK_REFUSED(InputError, remove(text), "has lost a column");
  }
  CHECK_REFUSED(InputError, remove("1,\n4,\n"), "an id is empty");
  CHECK(remove("id\n1\n4\n").removed_vertices == 2);
}

TEST_CASE("a new id that is a stored one but for its .0 is pointed out") {
  const Sandbox box;
  const Update update = update_store(stored_in(box, "from,to\n1,2\n"),
                                     {.add = {box.write("new.csv", "from,to\n1.0,3.0\n")}});
  CHECK(update.notes.at(0).contains("'1.0' and the store's '1'"));
}

}  // namespace
}  // namespace blockgraph::tests
