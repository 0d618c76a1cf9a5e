#include "blockgraph/job/keys/keys.hpp"

namespace blockgraph {

using enum Key::Kind;

std::vector<Key> run_keys() {
  return {
      {"program.name", "", text, "the program to run",
       [](Job& j, const Key::Value& v) { j.program = v.text; }},
      {"program.plugin", "plugin", path, "a library that holds your own programs",
       [](Job& j, const Key::Value& v) { j.plugin = v.text; }},
      {"program.mode",
       "mode",
       text,
       "what the program computes on",
       [](Job& j, const Key::Value& v) { j.mode = static_cast<Mode>(v.integer); },
       {mode_names.begin(), mode_names.end()}},
      {"workers",
       "workers",
       integer,
       "how many workers, on each rank for tcp; by default, the cores available",
       [](Job& j, const Key::Value& v) {
         j.partition.workers = j.run.workers = static_cast<unsigned>(v.integer);
       },
       {},
       {1, most_workers}},
      {"transport",
       "transport",
       text,
       "what the workers are",
       [](Job& j, const Key::Value& v) { j.run.transport = static_cast<Transport>(v.integer); },
       {"threads", "processes", "tcp"}},
      {"schedule",
       "schedule",
       text,
       "the order of blocks' steps",
       [](Job& j, const Key::Value& v) { j.run.schedule = static_cast<Schedule>(v.integer); },
       {"eager", "lockstep"}},
      {"max_rounds",
       "max-rounds",
       integer,
       "fail if the run needs more rounds than this",
       [](Job& j, const Key::Value& v) {
         j.run.max_rounds = static_cast<std::uint64_t>(v.integer);
       },
       {},
       {1}},
      {"output", "output", path, "the result: .tsv, .csv or .jsonl, or - for standard output",
       [](Job& j, const Key::Value& v) { j.output = v.text; }},
      {"output_format",
       "output-format",
       text,
       "the result's format, whatever its name",
       [](Job& j, const Key::Value& v) { j.output_format = v.text; },
       {"tsv", "csv", "jsonl", "ldbc"}},
      {"report", "report", path, "write measurements and the resolved job to this JSON file",
       [](Job& j, const Key::Value& v) { j.report = v.text; }},
      {"verify", "verify", boolean, "compare the result with an independent serial algorithm's",
       [](Job& j, const Key::Value& v) { j.verify = v.boolean; }},
  };
}

}  // namespace blockgraph
