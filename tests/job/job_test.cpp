#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "blockgraph/job/job_file.hpp"
#include "blockgraph/job/run_job.hpp"
#include "blockgraph/program/checker.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

Job job_of(const std::string& text) { return make_job(parse_job(text, "jobs/j.yaml")); }

TEST_CASE("a mistake in a job file names its line and the nearest right word") {
  const std::string start = "graph: g.txt\nprogram:\n  name: bfs\n";
  for (const auto& mistake : std::vector<std::pair<std::string, std::string>>{
           {start + "wrokers: 2\n", "j.yaml:4: unknown key 'wrokers'. Did you mean 'workers'?"},
           {start + "blocks: 2\n",
            "j.yaml:4: unknown key 'blocks'. Did you mean 'partition.blocks'?"},
           {start + "workers: 1\nworkers: 2\n",
            "j.yaml:5: the key 'workers' is repeated from line 4"},
           {start + "workers: eight\n",
            "j.yaml:4: workers must be a whole number from 1 to 256, not 'eight'"},
           {start + "workers: [1, 2]\n", "j.yaml:4: workers takes one value"},
           {start + "workers:\n", "j.yaml:4: workers needs a plain value"},
           {start + "transport: proceses\n", "Did you mean 'processes'?"},
           {start + "  sorce: 1\n",
            "j.yaml:4: bfs has no parameter 'sorce'. Did you mean 'source'?"},
           {start, "bfs needs source"},
           {"graph: g.txt\nprogram: bsf\n", "j.yaml:2: unknown program 'bsf'. Did you mean 'bfs'?"},
           {start + "output: \"x\nworkers: 2\n", "never closed"},
           {start + "---\nworkers: 2\n", "j.yaml:5: more follows"},
           {start + "workers:\xc2\xa0"
                    "2\n",
            "j.yaml:4: a no-break space"},
           {start + "---\n---\nworkers: 2\n", "j.yaml:6: more follows"},
           {start + "output: !env OUT\n", "j.yaml:4: the tag '!env' is not supported"},
           {"a: &x [*x]\n", "aliases"},
           {",", "a job needs keys"},
           {std::string(1000, '['), "j.yaml:1:"}}) {
    CHECK_REFUSED(UsageError, run_job(job_of(mistake.first)), mistake.second);
  }
}

TEST_CASE("job files keep text as text, whatever their line ends") {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    const Job job = job_of(
        boost::replace_all_copy(std::string{"\xef\xbb\xbf# note\ngraph: {path: g.txt}\n\nprogram: "
                                            "{name: bfs, source: 007}\nworkers: 010\n"},
                                "\n", end));
    CHECK(job.graph.paths.at(0) == "jobs/g.txt");
    CHECK(job.arguments.at("source").values.at(0) == "007");
    CHECK(job.run.workers == 10);
  }
}

TEST_CASE("a report's config runs again as a job, with the same result") {
  const Sandbox box;
  box.write("g.txt", "a b 2\nb c 3\nb a 2\n");
  run_job(make_job(read_job_file(
      box.write("j.yaml",
                "graph: {path: g.txt, directed: false}\nprogram: {name: sssp, source: a}\n"
                "partition: {blocks: 3}\noutput: out.tsv\nreport: r.json\nverify: true\n"))));
  const auto report = nlohmann::json::parse(read_file(box / "r.json"));
  CHECK(report["graph"]["edges"] == 2);
  CHECK(report["partition"]["cut_edges"] == 2);
  CHECK(report["per_round"].size() == report["rounds"]);
  std::filesystem::remove(box / "out.tsv");
  run_job(make_job(read_job_file(box.write("other/j.yaml", report["config"].dump()))));
  CHECK(read_file(box / "out.tsv") == "vertex\tdistance\na\t0\nb\t2\nc\t5\n");
}

TEST_CASE("a wrong answer fails verification and is not written") {
  register_program("wrong", "", find_program("kcore").make);
  register_checker("wrong", [](Serial& serial, const Table& /*answer*/) {
    auto report = serial.report(std::vector<int>(serial.size(), 7));
    report.column("core");
    return report.table();
  });
  const Sandbox box;
  const Job job = make_job({{"graph.path", box.write("g.txt", "1 2\n").string()},
                            {"program.name", "wrong"},
                            {"verify", "true"},
                            {"output", (box / "out.tsv").string()}});
  CHECK_REFUSED(VerificationError, run_job(job), "vertex '1' has core '1' instead of '7'");
  CHECK_FALSE(std::filesystem::exists(box / "out.tsv"));
}

}  // namespace
}  // namespace blockgraph::tests
