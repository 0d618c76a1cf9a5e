#include <csignal>
#include <thread>

#include "blockgraph/program/program.hpp"
#include "blockgraph/study/isolate.hpp"
#include "blockgraph/study/sample.hpp"
#include "blockgraph/study/text_table.hpp"
#include "blockgraph/study/write_study.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

using Status = CellResult::Status;

Study plan(const std::string& text, const std::filesystem::path& path = "study.yaml") {
  return plan_study(parse_study(text, path));
}

std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; ++at) ++count;
  return count;
}

const std::string small_road = "graph: {generate: {family: road, scale: 8}}\n";

TEST_CASE("a sweep is every combination, and each program gets only its own parameters") {
  const Study study = plan(small_road + R"(program: {source: 3}
sweep:
  program: [bfs, wcc]
  partition: {method: [hash, range]}
  case: [{workers: 1}, {workers: 2, schedule: eager}, {workers: 1}]
  partition.blocks: [2, 4])");
  REQUIRE(study.cells.size() == 16);
  CHECK(study.dimensions.back() == "partition.blocks");
  CHECK(study.cells[0].job.arguments.size() == 1);
  CHECK(study.cells[0].job.run.schedule == Schedule::lockstep);
  const StudyCell& last = study.cells.back();
  CHECK(last.labels ==
        std::vector<std::string>{"road:8", "wcc", "block", "range", "2", "threads", "eager", "4"});
  CHECK(last.job.arguments.empty());
  CHECK(std::tuple{last.graph, last.partition, last.problem} == std::tuple{0, 5, 8});
}

TEST_CASE("each partitioner gets only the inputs that it reads") {
  const std::string job = small_road + "program: wcc\npartition: {buckets: range}\n";
  const Study study = plan(job + "sweep: {partition.method: [bhp, metis]}");
  CHECK(study.cells[0].job.partition.inputs.range_buckets);
  CHECK(study.cells[1].refusal == "");
  CHECK_REFUSED(UsageError, plan(job + "sweep: {partition.method: [metis]}"), "no cell");
}

TEST_CASE("a mistake in a study is refused with its line") {
  const std::string job = small_road + "program: wcc\n";
  CHECK_REFUSED(UsageError, plan(job + "sweep: {workers: 2}"),
                "study.yaml:3: the sweep of 'workers' needs a list");
  CHECK_REFUSED(UsageError, plan(job + "sweep: {wrokers: [1]}"), "Did you mean 'workers'");
  CHECK_REFUSED(UsageError, plan(job + "swep: {workers: [1]}"), "Did you mean 'sweep'");
  CHECK_REFUSED(UsageError, plan(job + "sweep: {partition.method: [hsah]}"), "'hash'");
  CHECK_REFUSED(UsageError, plan(job + "sweep: {program.source: [1]}"), "no cell of the study");
  CHECK_REFUSED(UsageError, plan(job + "sweep: {workers: [1], case: [{workers: 2}]}"),
                "swept twice");
  CHECK_REFUSED(UsageError, plan(job + "repeats: 0"), "from 1 to 1000");
  CHECK_REFUSED(UsageError, plan("program: wcc"), "names no graph");
}

/// Goes wrong in the way that it is told to.
struct Faulty : Program<std::uint32_t> {
  std::string fault;
  explicit Faulty(Params& p) : fault{p.text("fault", "", "none")} {}

  void compute(Step& step) const {
    if (fault == "crash") std::raise(SIGKILL);
    if (fault == "wrong") std::ranges::fill(step.values(), step.block().index);
  }
};

TEST_CASE("a cell that fails is a row, and a second command runs only what is not finished") {
  const Sandbox box;
  const auto results_of = [&](const Study& study) {
    const StudyResults results = run_study(study, box / "");
    write_study(study, results, box / "");
    return std::pair{results.cells, results.resumed};
  };
  // In a process of its own, since other tests go through every registered program.
  const auto run_all = [&] {
    return isolated("the test", 60, [&] {
      register_program<Faulty>("faulty", "");
      return results_of(plan(small_road + R"(program: faulty
partition: {method: hash, blocks: 2}
repeats: 2
sweep: {program.fault: [crash, none, wrong]})"));
    });
  };
  const auto [cells, resumed] = run_all();
  CHECK(resumed == 0);
  CHECK(cells[0].status == Status::failed);
  CHECK(occurrences(cells[0].error, "killed by signal 9") == 1);
  CHECK(cells[1].measured.repeats.size() == 2);
  CHECK(cells[2].status == Status::wrong);
  const std::string runs = read_file(box / "runs.csv");
  CHECK(occurrences(runs, "\n") == 1 + 1 + 2 + 2 + 1);
  CHECK(occurrences(runs, ",serial,") == 2);
  CHECK(occurrences(runs, ",wrong,") == 2);

  CHECK(run_all().second == 1);
  CHECK(read_file(box / "runs.csv") == runs);
}

TEST_CASE("work that hangs is ended at its limit") {
  const auto hang = [] { return std::this_thread::sleep_for(std::chrono::seconds{60}), 0; };
  CHECK_REFUSED(RunError, isolated("it", 0.1, hang), "it did not end within 0.1 s");
}

TEST_CASE("a study's counts are the run's, and a changed graph is measured again") {
  const Sandbox box;
  const auto rounds_on = [&](const std::string& edges) {
    box.write("g.txt", "# undirected\n" + edges);
    const Study study =
        plan("graph: g.txt\nprogram: {name: bfs, source: 1, mode: vertex}", box / "s.yaml");
    const StudyResults results = run_study(study, box / "");
    REQUIRE(results.cells[0].error == "");
    return results.cells[0].measured.repeats[0].metrics.rounds;
  };
  CHECK(rounds_on("1 2\n2 3\n3 4\n") == 5);
  CHECK(rounds_on("1 2\n1 3\n1 4\n") == 3);
}

TEST_CASE("names stay text in Markdown and LaTeX") {
  const TextTable table{{{"graph", "ms"}, {"[a]|b_c&<d>\\\n", "1"}}, 1};
  CHECK(occurrences(table.markdown(), R"(| \[a\]\|b\_c\&\<d\>\\)") == 1);
  CHECK(occurrences(table.markdown(), "\n") == 3);
  CHECK(occurrences(table.latex(),
                    R"({[}a]\textbar{}b\_c\&\textless{}d\textgreater{}\textbackslash{})") == 1);
}

TEST_CASE("the cost model follows the slowest worker, and carries a power law on") {
  const auto record = [](std::uint64_t edges, std::uint64_t bytes, double seconds) {
    return RoundRecord{{.edges_scanned = edges, .bytes = bytes}, seconds};
  };
  const RunMetrics metrics{.rounds = 2,
                           .compute_seconds = 8,
                           .by_worker = {{record(60, 100'000'000, 3), record(5, 0, 1)},
                                         {record(9, 7, 1), record(29, 100'000'000, 2)}}};
  Forecast small{.workload = workload_of(metrics, 20)};
  small.rates = fit_rates(metrics, small.workload, 0.5);
  CHECK(small.workload.work == 100);
  CHECK(small.dominant_term().seconds == doctest::Approx{5});
  CHECK(small.terms()[3].seconds == doctest::Approx{2});
  CHECK(small.run_seconds() == doctest::Approx{8});

  Forecast large = small;
  large.workload = {4, 800, 8e8};
  const Forecast whole = extrapolate({1, small}, {4, large}, 16);
  CHECK(whole.workload.rounds == doctest::Approx{8});
  CHECK(whole.workload.work == doctest::Approx{6400});
  const Forecast far = project(small, 3, {10, 100, 1e9}, {1e9, 2});
  CHECK(far.run_seconds() == doctest::Approx{5 + (10 + 1) + 10 * (2 * 0.5 + 2)});
}

TEST_CASE("a sample has its share of the edges, its roots and the graph's mean degree") {
  for (const char* family : {"road", "social", "lognormal"}) {
    INFO(family);
    const Graph graph = generate({family, 13});
    const Graph sample = Sampler{graph, {77}}.sample(0.25);
    const auto share = [](auto part, auto whole) {
      return static_cast<double>(part) / static_cast<double>(whole);
    };
    CHECK(std::abs(share(sample.edge_count(), graph.edge_count()) - 0.25) < 0.08);
    CHECK(std::abs(share(sample.vertex_count(), graph.vertex_count()) - 0.25) < 0.05);
    CHECK(sample.ids.find("77"));
  }
}

TEST_CASE("the table gives each cell's blocks, and the median of an even number of repeats") {
  const Study study = plan(small_road + "program: wcc");
  CellResult result;
  result.status = Status::ok;
  result.measured.setup.blocks = 7;
  for (const double seconds : {0.4, 0.1, 0.9, 0.2})
    result.measured.repeats.push_back({{.compute_seconds = seconds}});
  const Line line{study.cells[0], result, study.cells[0].labels, false, 0.6};
  const TextTable table = summary_table(study, {line});
  const auto under = [&](const std::string& heading) {
    return table.rows[1].at(static_cast<std::size_t>(std::ranges::find(table.rows[0], heading) -
                                                     table.rows[0].begin()));
  };
  CHECK(under("blocks") == "7");
  CHECK(under("compute ms") == "300");
  CHECK(under("predicted ms").empty());
  CHECK(under("speed-up") == "2.00");
}

}  // namespace
}  // namespace blockgraph::tests
