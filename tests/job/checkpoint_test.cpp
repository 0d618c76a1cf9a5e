

#include "blockgraph/job/run_job.hpp"
#include "tests/helpers.hpp"

namespace blockgraph::tests {
namespace {

namespace fs = std::filesystem;

Settings with(Settings settings, const Settings& more) {
  for (const auto& [name, value] : more) settings[name] = value;
  return settings;
}

Outcome run(const Settings& settings) { return run_job(make_job(settings)); }

/// Runs a job into a limit on rounds, which leaves its checkpoints behind.
void break_off(const Settings& job, std::uint64_t every, std::uint64_t limit) {
  CHECK_REFUSED(RunError,
                run(with(job, {{"checkpoint_every", std::to_string(every)},
                               {"max_rounds", std::to_string(limit)}})),
                "reached the limit");
}

Settings road_job(const Sandbox& box, const std::string& program) {
  Settings job{{"graph.generate.family", "road"},
               {"graph.generate.scale", "9"},
               {"program.name", program},
               {"partition.method", "bhp"},
               {"schedule", "lockstep"},
               {"workers", "3"},
               {"checkpoint", (box / "saved").string()}};
  Params params;
  find_program(program).make(params);
  int vertex = 0;
  for (const Parameter& parameter : params.declared()) {
    if (parameter.names_vertices())
      job["program." + parameter.name] = std::to_string(vertex += 100);
  }
  return job;
}

bool has_note(const Outcome& outcome, const std::string& text) {
  return std::ranges::any_of(outcome.notes, [&](const auto& note) { return note.contains(text); });
}

TEST_CASE("every program resumes, in every mode, on other workers, to the undisturbed answer") {
  const Sandbox box;
  for (const ProgramEntry& entry : registered_programs()) {
    for (const std::string& mode : modes_of(entry.name)) {
      INFO(entry.name, " in mode ", mode);
      const Settings job = with(road_job(box, entry.name), {{"program.mode", mode}});
      const Outcome whole = run(job);
      const std::uint64_t halfway = whole.result->metrics.rounds / 2;
      if (halfway + 1 >= whole.result->metrics.rounds) continue;
      break_off(job, halfway, halfway + 1);
      const Outcome resumed =
          run(with(job, {{"resume", "true"}, {"workers", "2"}, {"transport", "processes"}}));
      CHECK(resumed.result->metrics.first_round == halfway);
      CHECK(first_difference(*whole.result, *resumed.result).value_or("same") == "same");
      CHECK(fs::is_empty(box / "saved"));
    }
  }
}

TEST_CASE("a damaged checkpoint falls back to the one before, and says so") {
  const Sandbox box;
  const Settings job = road_job(box, "pagerank");
  const Outcome whole = run(job);
  for (const std::string kind : {".state", ".manifest"}) {
    break_off(job, 2, 7);
    CHECK(CheckpointFiles{box / "saved"}.rounds() == std::vector<std::uint64_t>{6, 4});
    box.shell("for f in saved/checkpoint-6*" + kind +
              "; do printf x | dd of=$f bs=1 seek=40 conv=notrunc status=none; done");
    const Outcome resumed = run(with(job, {{"resume", "true"}}));
    CHECK(resumed.result->metrics.first_round == 4);
    CHECK(has_note(resumed, "after round 6 is damaged"));
    CHECK_FALSE(first_difference(*whole.result, *resumed.result));
  }
  CHECK(has_note(run(with(job, {{"resume", "true"}})), "holds no checkpoint"));
}

TEST_CASE("a checkpoint is neither overwritten nor used for another job or graph") {
  const Sandbox box;
  const Settings job = with(road_job(box, "bfs"), {{"resume", "true"}});
  break_off(job, 2, 3);
  box.write("saved/mine.txt", "not a checkpoint");
  CHECK_REFUSED(UsageError, run(with(job, {{"resume", "false"}})), "Add --resume");
  CHECK_REFUSED(UsageError, run(with(job, {{"program.source", "5"}})),
                "program.source is '5' here, but '100' there");
  CHECK_REFUSED(UsageError, run(with(job, {{"program.name", "sssp"}})), "of another job");
  CHECK_REFUSED(UsageError, run(with(job, {{"graph.generate.seed", "2"}})), "of another graph");
  CHECK_REFUSED(UsageError, run(with(job, {{"graph.generate.scale", "10"}})), "of another graph");
  CHECK(run(with(job, {{"verify", "true"}})).result->metrics.first_round == 2);
  CHECK(fs::exists(box / "saved/mine.txt"));
}

TEST_CASE("a sealed file of several chunks reads back whole") {
  const Sandbox box;
  std::string body;
  for (int i = 0; i < 500'000; ++i) body += std::to_string(i);
  write_sealed(box / "large", body);
  CHECK(std::ranges::equal(read_sealed(box / "large").value(), body));
}

TEST_CASE("checkpoints of format 1 still resume") {
  const fs::path fixtures = TESTS_FOLDER "/job/fixtures";
  for (const std::string program : {"wcc", "pagerank"}) {
    const Sandbox box;
    fs::copy(fixtures / ("checkpoint-1-" + program), box / "saved");
    const Outcome outcome = run({{"graph.path", (fixtures / "ring.txt").string()},
                                 {"program.name", program},
                                 {"checkpoint", (box / "saved").string()},
                                 {"resume", "true"},
                                 {"verify", "true"}});
    CHECK(outcome.result->metrics.first_round == 2);
  }
}

}  // namespace
}  // namespace blockgraph::tests
